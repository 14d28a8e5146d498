// Keyboards, gamepads and touch screens.

import assert from "node:assert/strict";
import { test } from "node:test";
import type { Page } from "playwright-core";
import { open, phone, playing, ticksPass, until, viewAtRest, viewOf } from "./browser";
import { actionsIn, inputsOf, pressesOf, Server, stateAt } from "./programs";

const openField = ["--set", "boxes=0", "--set", "warmup=0", "--set", "size=200"];

/** Each is a mapping and its axes, or null for one that has dropped out. */
function plugIn(page: Page, ...pads: ([string, number[]] | null)[]): Promise<void> {
  return page.evaluate((given) => {
    const all = given.map(
      (pad, index) => pad && { index, mapping: pad[0], axes: pad[1], buttons: [] },
    );
    navigator.getGamepads = () => all as unknown as Gamepad[];
  }, pads);
}

test("a pad keeps its seat, a diagonal is at full tilt, and a strange pad is left out", async (t) => {
  const server = await Server.serve(t, openField);
  const page = await open(t, server, "#play=sofa&seats=2");
  await page.getByText("Player 2 needs a gamepad").waitFor();
  await plugIn(page, ["", [0, 0, -1, 0, 0, -1]]);
  await page.getByText("no standard layout").waitFor();
  const rest = [0, 0, 0, 0];
  await plugIn(page, ["standard", rest], ["standard", rest]);
  await page.locator(".lack").waitFor({ state: "hidden" });

  const start = await viewOf(page);
  await plugIn(page, ["standard", [0.7071, -0.7071, 0, 0]], null);
  await until(
    () => viewOf(page),
    ({ x }) => x !== start.x,
  );
  await ticksPass(server, 30);
  const axes = inputsOf(await server.recording()).match(/\d+ axis .*/g) ?? [];
  assert.deepEqual(
    axes.map((line) => line.slice(0, 17)),
    ["0 axis LeftStickX", "0 axis LeftStickY"],
  );
  assert.ok(Math.hypot(...axes.map((line) => Number(line.slice(18)))) > 0.99);
});

test("Command lets go of the keys, and help names them as they are printed", async (t) => {
  const server = await Server.serve(t, openField);
  const before = (): void => {
    const getLayoutMap = (): Promise<unknown> => Promise.resolve(new Map([["KeyW", "z"]]));
    Object.defineProperty(navigator, "keyboard", { value: { getLayoutMap } });
  };
  const page = await open(t, server, "#play=yard", { before });
  await playing(page);
  const start = await viewAtRest(page, server);
  await page.keyboard.down("w");
  await until(
    () => viewOf(page),
    ({ x, z }) => x !== start.x || z !== start.z,
  );
  await page.keyboard.press("Meta");
  await ticksPass(server, 30);

  assert.match(inputsOf(await server.recording()), /up KeyW/);
  const again = await open(t, await Server.serve(t, []), "#play=yard", { before });
  await again.getByRole("button", { name: "Controls" }).click();
  assert.equal(
    await again.locator("dl > div", { hasText: "Move up" }).locator("kbd").first().innerText(),
    "Z",
  );
});

test("in paddles two seats share a keyboard, and each pair of keys moves its own", async (t) => {
  const server = await Server.serve(t, ["--game", "paddles", "--set", "lives=99"]);
  const page = await open(t, server, "#play=table&seats=2");
  await page.locator(".phase", { hasText: "Playing" }).waitFor();
  await page.keyboard.down("ArrowDown");
  await ticksPass(server, 60);
  assert.ok(await page.locator(".lack").isHidden());
  const replay = await server.recording();
  const tick = actionsIn(replay).find(({ action }) => action === "p2-down")?.tick ?? NaN;
  assert.deepEqual(
    stateAt(replay, tick + 5).players.map(({ position }) => Math.sign(position[2] ?? NaN)),
    [0, 1],
  );
});

test("on a small phone nothing overlaps, and one thumb both fires and aims", async (t) => {
  const server = await Server.serve(t, openField);
  const page = await open(t, server, "#play=yard", phone);
  await page.getByRole("group", { name: "Health" }).waitFor();
  assert.deepEqual(await page.getByRole("button", { name: /Pause|Mute|Back|Confirm/ }).count(), 0);
  const clashes = (): Promise<string[]> =>
    page.locator(".key, .stick, .gauge, .scores, .status, .place, .tools").evaluateAll((all) => {
      const boxes = all
        .map((one) => ({ name: one.classList.value, box: one.getBoundingClientRect() }))
        .filter(({ box }) => box.width > 0);
      return boxes.flatMap(({ name, box }, index) => [
        ...(box.left < 0 || box.right > innerWidth || box.bottom > innerHeight ? [name] : []),
        ...boxes
          .slice(index + 1)
          .filter(
            ({ box: other }) =>
              box.left < other.right &&
              other.left < box.right &&
              box.top < other.bottom &&
              other.top < box.bottom,
          )
          .map((other) => `${name} and ${other.name}`),
      ]);
    });
  assert.deepEqual(await clashes(), []);
  await page.getByRole("button", { name: "Scores" }).tap();
  await page.getByRole("table").waitFor();
  assert.deepEqual(await clashes(), []);
  await page.getByRole("button", { name: "Scores" }).tap();

  const start = await viewOf(page);
  const { x = NaN, y = NaN } =
    (await page.getByRole("button", { name: "Fire" }).boundingBox()) ?? {};
  const screen = await page.context().newCDPSession(page);
  await screen.send("Input.dispatchTouchEvent", {
    type: "touchStart",
    touchPoints: [{ x: x + 30, y: y + 20 }],
  });
  await screen.send("Input.dispatchTouchEvent", {
    type: "touchMove",
    touchPoints: [{ x: x - 10, y: y + 20 }],
  });
  // It lifts while it moves, as in a flick.
  await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await until(
    () => viewOf(page),
    ({ yaw }) => yaw !== start.yaw,
  );
  await ticksPass(server, 30);

  await page.getByRole("button", { name: "Controls" }).tap();
  await page.getByText("Drag from a button").waitFor();
  assert.equal(pressesOf(actionsIn(await server.recording()), "fire"), 1);
});
