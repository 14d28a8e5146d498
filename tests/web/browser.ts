// Drives Chromium. Nothing here waits for a fixed time, so a slow machine only takes longer.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, type TestContext } from "node:test";
import { setTimeout } from "node:timers/promises";
import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";
import type { Server } from "./programs";

const patienceMilliseconds = 60_000;

export const phone: BrowserContextOptions = {
  viewport: { width: 360, height: 560 },
  hasTouch: true,
  isMobile: true,
};

function findChromium(): string {
  const candidates = (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) =>
      ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)),
    );
  const found = process.env.CHROMIUM ?? candidates.find(existsSync);
  assert.ok(found, "these tests need Chromium: put it on PATH, or name it in $CHROMIUM");
  return found;
}

let browser: Promise<Browser> | undefined;
after(async () => (await browser)?.close());

/** A page that fails its test if it throws, or asks any other server for anything. */
export async function blankPage(
  test: TestContext,
  origin: string,
  options: BrowserContextOptions = {},
): Promise<Page> {
  browser ??= chromium.launch({
    executablePath: findChromium(),
    args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic"],
  });
  // With no GPU every pixel is drawn by the CPU, so there are few of them, and few frames.
  const context = await (
    await browser
  ).newContext({
    viewport: { width: 760, height: 500 },
    deviceScaleFactor: 0.25,
    reducedMotion: "reduce",
    ...options,
  });
  context.setDefaultTimeout(patienceMilliseconds);
  const problems: string[] = [];
  context.on("weberror", (failure) => problems.push(String(failure.error().stack)));
  context.on("request", (request) => {
    if (!request.url().startsWith(`${origin}/`)) problems.push(`asked for ${request.url()}`);
  });
  test.after(async () => {
    await context.close();
    assert.deepEqual(problems, []);
  });
  return context.newPage();
}

/** The same, on a server's own page. */
export async function open(
  test: TestContext,
  server: Server,
  hash = "",
  options: BrowserContextOptions = {},
): Promise<Page> {
  const page = await blankPage(test, `http://${server.address}`, options);
  await page.goto(`http://${server.address}/?fps=10&plain${hash}`);
  return page;
}

/** Reads until the value is as wanted, and gives it. */
export async function until<Value>(
  read: () => Promise<Value>,
  wanted: (value: Value) => boolean,
): Promise<Value> {
  const deadline = Date.now() + patienceMilliseconds;
  for (;;) {
    const value = await read();
    if (wanted(value)) return value;
    assert.ok(Date.now() < deadline, `still ${JSON.stringify(value)}, wanting ${String(wanted)}`);
    await setTimeout(50);
  }
}

export interface View {
  x: number;
  y: number;
  z: number;
  yaw: number;
}

/** Where a pane's picture was taken from, in metres and degrees. */
export async function viewOf(page: Page, pane = 0): Promise<View> {
  const text = await page.locator(".pane").nth(pane).getAttribute("data-view");
  const [x = NaN, y = NaN, z = NaN, yaw = NaN] = (text ?? "").split(" ").map(Number);
  return { x, y, z, yaw };
}

/** Waits for the match to play so many more ticks. */
export async function ticksPass(server: Server, ticks: number): Promise<void> {
  const now = async (): Promise<number> => {
    const response = await fetch(`http://${server.address}/api/matches`);
    return ((await response.json()) as { matches: { ticks: number }[] }).matches[0]?.ticks ?? 0;
  };
  const start = await now();
  await until(now, (tick) => tick >= start + ticks);
}

/** The view, once it has stayed the same for half a second of the match. */
export async function viewAtRest(page: Page, server: Server): Promise<View> {
  const apart = async (): Promise<[View, View]> => {
    const before = await viewOf(page);
    await ticksPass(server, 30);
    return [before, await viewOf(page)];
  };
  return (await until(apart, ([a, b]) => JSON.stringify(a) === JSON.stringify(b)))[1];
}
