import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import type { Page } from "playwright-core";
import { open, phone, ticksPass, until, type View, viewAtRest, viewOf } from "./browser";
import { actionsIn, inputsOf, pressesOf, reprise, Server, stateAt, tempFolder } from "./programs";

/** No spawn point is within six metres of a wall, or of a box. */
const openField = ["--set", "boxes=0", "--set", "warmup=0"];

function gauge(page: Page, name: string): Promise<number> {
  return page.getByRole("group", { name }).locator("b").innerText().then(Number);
}

async function spawned(page: Page): Promise<void> {
  await page.locator(".phase", { hasText: "Playing" }).waitFor();
  await page.getByRole("group", { name: "Health" }).first().waitFor();
}

/** How far `to` lies ahead of `from`, and to its right. */
function travel(from: View, to: View): { ahead: number; aside: number } {
  const yaw = (from.yaw * Math.PI) / 180;
  const [x, z] = [to.x - from.x, to.z - from.z];
  return {
    ahead: -x * Math.sin(yaw) - z * Math.cos(yaw),
    aside: x * Math.cos(yaw) - z * Math.sin(yaw),
  };
}

test("a player walks, fires once, stops on blur, and reloads into the same seat", async (t) => {
  const server = await Server.serve(t, openField);
  const page = await open(t, server);
  await page.getByLabel("Your name").fill("Ada");
  await page.keyboard.press("Enter");
  await spawned(page);
  const start = await viewAtRest(page, server);
  assert.equal(await gauge(page, "Health"), 100);

  await page.keyboard.down("w");
  await page.keyboard.down("w");
  const walked = await until(
    () => viewOf(page),
    (view) => travel(start, view).ahead > 1.5,
  );
  assert.ok(Math.abs(travel(start, walked).aside) < 0.1);

  // W is never lifted: only the loss of focus can stop the pawn.
  await page.getByRole("button", { name: "Controls" }).focus();
  const stopped = await viewAtRest(page, server);

  const ammo = await gauge(page, "Ammo");
  await page.mouse.click(300, 300);
  await page.waitForFunction(() => document.pointerLockElement !== null);
  await page.evaluate(() => {
    // In one task, so that a slow machine cannot turn the tap into a burst.
    for (const type of ["mousedown", "mouseup"]) {
      document.pointerLockElement?.dispatchEvent(new MouseEvent(type, { bubbles: true }));
    }
  });
  await until(
    () => gauge(page, "Ammo"),
    (left) => left < ammo,
  );

  await page.reload();
  await spawned(page);
  const returned = await viewAtRest(page, server);
  assert.deepEqual([returned.x, returned.z], [stopped.x, stopped.z]);
  assert.equal(await gauge(page, "Ammo"), ammo - 1);

  const replay = await server.recording();
  const inputs = inputsOf(replay);
  assert.deepEqual(inputs.match(/\d+ join.*/g), ["0 join Ada"]);
  assert.deepEqual(inputs.match(/(down|repeat|up) KeyW|release/g)?.slice(0, 3), [
    "down KeyW",
    "repeat KeyW",
    "release",
  ]);
  assert.equal(pressesOf(actionsIn(replay), "move-up"), 1);
  assert.equal(pressesOf(actionsIn(replay), "fire"), 1);
});

test("the page is sent a map, draws it, and walks on it", async (t) => {
  const map = join(process.env.REPRISE_SOURCE ?? ".", "sim/games/arena/maps/foundry.map");
  const level = join(tempFolder(), "bridge.toml");
  const spawn = "Transform = { position = [-8, 4, -10.5], yaw = -90 }";
  writeFileSync(level, `map = ${JSON.stringify(map)}\n[[actor]]\nclass = "SpawnPoint"\n${spawn}`);
  const server = await Server.serve(t, ["--level", level, "--set", "warmup=0"]);
  const page = await open(t, server);
  await page.getByRole("button", { name: "Play" }).click();
  await spawned(page);
  // The level has nothing else to draw, so a bare sky would look the same from anywhere.
  const picture = (): Promise<Buffer> =>
    page.screenshot({ clip: { x: 200, y: 260, width: 150, height: 80 } });
  await viewAtRest(page, server);
  const first = await picture();
  await page.keyboard.down("w");
  const walked = await until(
    () => viewOf(page),
    (view) => view.x > 0,
  );
  assert.ok(Math.abs(walked.y - 5.65) < 0.01);
  assert.ok(!first.equals(await picture()));
  await server.recording();
});

test("the mouse turns the view before the server has heard of it", async (t) => {
  const server = await Server.serve(t, openField);
  const page = await open(t, server);
  let held: (() => void)[] | undefined;
  await page.routeWebSocket(/ws$/, (client) => {
    const upstream = client.connectToServer();
    client.onMessage((message) => {
      const send = (): void => upstream.send(message);
      if (held) held.push(send);
      else send();
    });
  });
  await page.reload();
  await page.getByRole("button", { name: "Play" }).click();
  await spawned(page);
  await page.mouse.click(300, 300);
  await page.waitForFunction(() => document.pointerLockElement !== null);
  const start = await viewAtRest(page, server);

  held = [];
  await page
    .getByRole("application")
    .evaluate((canvas) => canvas.dispatchEvent(new MouseEvent("mousemove", { movementX: 200 })));
  const turned = await until(
    () => viewOf(page),
    ({ yaw }) => yaw !== start.yaw,
  );
  const turn = (from: number, to: number): number => ((to - from + 540) % 360) - 180;
  assert.ok(Math.abs(turn(start.yaw, turned.yaw) + 25.2) < 0.1, "moving right turns right");
  for (const send of held) send();
  held = undefined;
  assert.ok(Math.abs(turn(turned.yaw, (await viewAtRest(page, server)).yaw)) < 0.01);

  const replay = await server.recording();
  const tick = Number(/(\d+) 0 look/.exec(inputsOf(replay))?.[1]);
  assert.ok(Math.abs(turn(turned.yaw, stateAt(replay, tick).players[0]?.yaw ?? NaN)) < 0.01);
});

test("at a 150 ms round trip, a key moves one's own character on the next frame", async (t) => {
  const server = await Server.serve(t, openField);
  const page = await open(t, server);
  let deaf = false;
  await page.routeWebSocket(/ws$/, (client) => {
    const upstream = client.connectToServer();
    client.onMessage((message) => deaf || setTimeout(() => upstream.send(message), 75));
    upstream.onMessage((message) => setTimeout(() => client.send(message), 75));
  });
  await page.reload();
  await page.getByRole("button", { name: "Play" }).click();
  await spawned(page);
  await viewAtRest(page, server);
  await until(
    () => page.locator(".ping").innerText(),
    (ping) => parseInt(ping) >= 150,
  );

  // However slow the machine, the server cannot be what moves it.
  deaf = true;
  const [before, after] = await page.locator(".pane").evaluate(async (pane: HTMLElement) => {
    const nextFrame = (): Promise<string | undefined> =>
      new Promise((drawn) =>
        new MutationObserver(() => drawn(pane.dataset.view)).observe(pane, {
          attributeFilter: ["data-view"],
        }),
      );
    const still = await nextFrame();
    document.querySelector("canvas")?.dispatchEvent(new KeyboardEvent("keydown", { code: "KeyW" }));
    return [still, await nextFrame()];
  });
  assert.notEqual(after, before);
});

test("in split screen a gamepad drives the second seat alone, and help lists its controls", async (t) => {
  const server = await Server.serve(t, openField);
  const page = await open(t, server, "#play=sofa&seats=2");
  await spawned(page);
  await until(
    () => page.locator(".pane").count(),
    (count) => count === 2,
  );
  const first = await viewAtRest(page, server);
  const second = await viewOf(page, 1);

  await page.evaluate(() => {
    const pad = {
      index: 0,
      mapping: "standard",
      axes: [0, -1, 0.05, 0],
      buttons: [{ pressed: true, value: 1 }],
    };
    navigator.getGamepads = () => [pad as unknown as Gamepad];
  });
  await until(
    () => viewOf(page, 1),
    (view) => travel(second, view).ahead > 1,
  );
  assert.deepEqual(await viewOf(page, 0), first);

  await page.keyboard.press("?");
  const controls = page.locator("dl > div", { hasText: "Move up" }).locator("kbd");
  await controls.first().waitFor();
  assert.deepEqual(await controls.allInnerTexts(), ["W", "↑", "Left stick ↑"]);

  const inputs = inputsOf(await server.recording());
  assert.deepEqual(inputs.match(/\d+ (axis|down Gamepad).*/g), [
    "1 axis LeftStickY -1",
    "1 down Gamepad0",
  ]);
});

test("paddles is played by touch, with two fingers at once", async (t) => {
  const server = await Server.serve(t, [
    "--game",
    "paddles",
    "--set",
    "lives=99",
    "--set",
    "shared=true",
  ]);
  const page = await open(t, server, "#play=table", phone);
  await page.locator(".phase", { hasText: "Playing" }).waitFor();
  const fingers = [];
  for (const [id, name] of ["P1 up", "P2 down"].entries()) {
    const box = await page.getByRole("button", { name }).boundingBox();
    assert.ok(box);
    fingers.push({ id, x: box.x + box.width / 2, y: box.y + box.height / 2 });
  }
  const screen = await page.context().newCDPSession(page);
  await screen.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: fingers });
  await ticksPass(server, 30);
  await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await ticksPass(server, 30);

  const replay = await server.recording();
  const actions = actionsIn(replay);
  assert.deepEqual([pressesOf(actions, "p1-up"), pressesOf(actions, "p2-down")], [1, 1]);
  const [down, up] = actions.filter(({ action }) => action === "p1-up");
  assert.ok(down && up && up.value === 0);
  const [before, after] = [
    stateAt(replay, down.tick - 1).players,
    stateAt(replay, up.tick).players,
  ];
  const moved = after.map(
    ({ position }, index) => (position[2] ?? NaN) - (before[index]?.position[2] ?? NaN),
  );
  assert.deepEqual(moved.map(Math.sign), [-1, 1], "up the screen is towards -Z");
});

test("a player keeps the seat when the server is killed and resumed", async (t) => {
  const server = await Server.serve(t, openField);
  const page = await open(t, server, "#play=phoenix");
  await spawned(page);
  await ticksPass(server, 60);
  await server.stop("SIGKILL");
  await page.getByRole("heading", { name: "Reconnecting" }).waitFor();

  const resumed = await Server.serve(t, [...openField, "--resume"], server.folder, server.address);
  await page.getByRole("alert").waitFor({ state: "hidden" });
  const start = await viewAtRest(page, resumed);
  await page.keyboard.down("w");
  await until(
    () => viewOf(page),
    (view) => travel(start, view).ahead > 1,
  );

  assert.equal(inputsOf(await resumed.recording()).match(/ join /g)?.length, 1);
  await page.getByRole("alert").getByRole("table").getByText("Player").last().waitFor();
});

test("a match in step mode waits for its players, and ends on its standings", async (t) => {
  const server = await Server.serve(t, [
    "--step",
    "--players",
    "2",
    "--ticks",
    "60",
    "--deadline",
    "60",
  ]);
  const page = await open(t, server, "#play=brief");
  await page.getByRole("heading", { name: "Waiting for players" }).waitFor();
  reprise("bot", "--connect", server.listen, "--match", "brief", "--name", "Rival");
  await page.getByRole("button", { name: "Play again" }).waitFor();
  const standings = await page.getByRole("alert").getByRole("table").innerText();
  assert.match(standings, /Player\s+you/);
  assert.match(standings, /Rival/);
});
