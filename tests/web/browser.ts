// Drives Chromium. Nothing here waits for a fixed time, so a slow machine only takes longer.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, type TestContext } from "node:test";
import { setTimeout } from "node:timers/promises";
import {
  type Browser,
  type BrowserContextOptions,
  chromium,
  type Page,
  type WebSocketRoute,
} from "playwright-core";
import type { Server } from "./programs";

const patienceMilliseconds = 60_000;

export const phone: BrowserContextOptions = {
  viewport: { width: 320, height: 560 },
  hasTouch: true,
  isMobile: true,
};

/** The first of these programs on PATH, unless `variable` names another. */
export function findBrowser(variable: string, ...names: string[]): string {
  const candidates = (process.env.PATH ?? "")
    .split(delimiter)
    .flatMap((folder) => names.map((name) => join(folder, name)));
  const found = process.env[variable] ?? candidates.find(existsSync);
  assert.ok(
    found,
    `these tests need ${names.join(" or ")}: put it on PATH, or name it in $${variable}`,
  );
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
    executablePath: findBrowser("CHROMIUM", "chromium", "chromium-browser", "google-chrome"),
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
    if (
      !request
        .url()
        .replace(/^blob:/, "")
        .startsWith(`${origin}/`)
    )
      problems.push(`asked for ${request.url()}`);
  });
  test.after(async () => {
    await context.close();
    assert.deepEqual(problems, []);
  });
  return context.newPage();
}

/** The same, on a server's own page, for someone whose name it knows. `before` runs ahead of it. */
export async function open(
  test: TestContext,
  server: Server,
  hash = "",
  options: BrowserContextOptions & { name?: string; before?: () => void } = {},
): Promise<Page> {
  const { name = "Player", before, ...context } = options;
  const origin = `http://${server.address}`;
  const localStorage = name ? [{ name: "reprise.name", value: JSON.stringify(name) }] : [];
  const page = await blankPage(test, origin, {
    ...context,
    storageState: { cookies: [], origins: [{ origin, localStorage }] },
  });
  if (before) await page.addInitScript(before);
  await page.goto(`${origin}/?fps=10&plain${hash}`);
  return page;
}

export function playing(page: Page): Promise<void> {
  return page.locator("[data-state=playing] .pane[data-view]").first().waitFor();
}

/** For the viewer. */
export function reaches(page: Page, tick: number): Promise<void> {
  return page.locator(`main[data-tick="${tick}"]`).waitFor();
}

export function heading(page: Page, name: string | RegExp): Promise<void> {
  return page.getByRole("heading", { name }).waitFor();
}

/** What the stage says that it drew last, such as how many "calls" that took. */
export async function drawn(page: Page, what: string): Promise<number> {
  return Number(await page.locator(".stage").getAttribute(`data-${what}`));
}

/** Has the page's link to the server carry nothing while `down` is set. Call it before joining. */
export async function unreliableLink(
  page: Page,
): Promise<{ setDown(down: boolean): Promise<void> }> {
  const sockets: WebSocketRoute[] = [];
  let isDown = false;
  await page.routeWebSocket(/ws$/, async (client) => {
    if (isDown) await client.close();
    else sockets.push(client, client.connectToServer());
  });
  await page.reload();
  return {
    async setDown(down) {
      isDown = down;
      if (down) await Promise.all(sockets.splice(0).map((socket) => socket.close()));
    },
  };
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
  const now = async (): Promise<number> => (await server.matches())[0]?.ticks ?? 0;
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
