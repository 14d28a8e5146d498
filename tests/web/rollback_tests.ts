// The page and the package, with a game's own code in their core.

import assert from "node:assert/strict";
import { dirname, join, resolve } from "node:path";
import { test } from "node:test";
import { open, ticksPass, until, viewOf } from "./browser";
import { binary, Server, tempFolder } from "./programs";

const karts = join(dirname(resolve(binary)), "tests/examples/karts/karts");

async function keyframesSent(server: Server): Promise<number> {
  const metrics = await (await fetch(`http://${server.address}/metrics`)).text();
  return Number(/^reprise_keyframes_total (\d+)/m.exec(metrics)?.[1]);
}

test("the page rolls a bundled game back where that is allowed, and stays in step", async (t) => {
  const server = await Server.serve(t, ["--allow-rollback", "--bots", "3", "--set", "warmup=0"]);
  const page = await open(t, server, "#play=yard");
  await page.locator(".ping", { hasText: "rollback" }).waitFor();
  await page.keyboard.down("KeyW");
  const before = await keyframesSent(server);
  await ticksPass(server, 180);
  assert.equal(await keyframesSent(server), before);
  assert.match(await page.locator(".ping").innerText(), /rollback/);
  await server.recording();
});

test("kickoff is driven by rollback from behind the car, in step with the server", async (t) => {
  const server = await Server.serve(t, ["--game", "kickoff", "--set", "warmup=0"]);
  const page = await open(t, server, "#play=cup");
  await page.locator(".ping", { hasText: "rollback" }).waitFor();
  await ticksPass(server, 30);
  const [start, before] = [await viewOf(page), await keyframesSent(server)];
  await page.keyboard.down("KeyW");
  await until(
    () => viewOf(page),
    ({ z }) => z < start.z - 5,
  );
  await ticksPass(server, 180);
  assert.equal(await keyframesSent(server), before);
  await server.recording();
});

for (const way of ["rollback", "snapshots"]) {
  test(`a game's own page predicts its karts by ${way}, with the server deaf to it`, async (t) => {
    const server = await Server.serve(t, [], tempFolder(), "127.0.0.1:0", karts);
    const page = await open(t, server, `#play=race&by=${way}`);
    let deaf = false;
    await page.routeWebSocket(/ws$/, (client) => {
      const upstream = client.connectToServer();
      client.onMessage((message) => deaf || upstream.send(message));
    });
    await page.reload();
    await page.locator(".phase", { hasText: "Playing" }).waitFor();
    await ticksPass(server, 60);
    assert.equal(
      (await page.locator(".ping").innerText()).includes("rollback"),
      way === "rollback",
    );

    const start = await viewOf(page);
    deaf = true;
    await page.keyboard.down("KeyW");
    await until(
      () => viewOf(page),
      ({ z }) => z < start.z,
    );
    await server.recording();
  });
}
