import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import type { Page } from "playwright-core";
import { open, reaches, until, viewOf } from "./browser";
import { reprise, Server, stateAt, tempFolder } from "./programs";

const script = `0 0 join Ada
0 1 join Grace
30 0 down KeyW
40 0 look 33.5 -4
50 1 down Mouse0
50 1 up Mouse0
200 0 down KeyD
400 0 up KeyW
1499 - end
`;

function record(...args: string[]): string {
  const folder = tempFolder();
  const [input, replay] = [join(folder, "input.txt"), join(folder, "match.rpl")];
  writeFileSync(input, script);
  reprise("run", "--script", input, "--out", replay, "--set", "warmup=0", ...args);
  return replay;
}

/** The scalars within a JSON value, in order, as the inspector spells them. */
function scalars(value: unknown): string[] {
  if (value === null) return ["none"];
  if (typeof value === "object") return Object.values(value).flatMap(scalars);
  return [typeof value === "string" ? value : JSON.stringify(value)];
}

async function expectState(page: Page, replay: string, tick: number, id: number): Promise<void> {
  await reaches(page, tick);
  const { hash, entities } = stateAt(replay, tick);
  assert.equal(await page.locator(".hash").innerText(), hash);
  const components = Object.entries(entities.find((entity) => entity.id === id)?.components ?? {});
  assert.ok(components.length > 3);
  for (const [name, fields] of components) {
    const cells = page.locator(`[data-field^="${name}."]:not([data-field$=".size"])`);
    assert.deepEqual(await cells.allTextContents(), scalars(fields), `${name} at tick ${tick}`);
  }
}

test("the viewer seeks backwards, and shows the values that `state` prints", async (t) => {
  const replay = record("--bots", "1", "--set", "damage=1");
  const pawn = stateAt(replay, 100).players.find(({ seat }) => seat === 0)?.pawn ?? 0;
  const page = await open(t, await Server.view(t, replay), "#tick=1400");
  await reaches(page, 1400);
  await page.getByText("verified").waitFor();

  await page.getByLabel("Timeline").fill("100");
  await reaches(page, 100);
  await page.getByLabel("Inspect").selectOption(`entity-${pawn}`);
  await page.locator('[data-field="Transform.yaw"]').waitFor();
  await expectState(page, replay, 100, pawn);
  await page.getByRole("button", { name: "Step back" }).click();
  await expectState(page, replay, 99, pawn);
  await page.keyboard.press("Shift+ArrowLeft");
  await expectState(page, replay, 39, pawn);

  await page.getByLabel("Camera").selectOption({ label: "Ada" });
  const [x = NaN, y = NaN, z = NaN] =
    stateAt(replay, 39).players.find(({ seat }) => seat === 0)?.position ?? [];
  await until(
    () => viewOf(page),
    (eye) => Math.hypot(eye.x - x, eye.y - y - 1.65, eye.z - z) < 0.01,
  );

  await page.waitForURL(/#tick=39&camera=\d&inspect=/);
  await page.reload();
  await expectState(page, replay, 39, pawn);
});

test("the viewer shows each seat's edges, jumps between marks, and plays to the end", async (t) => {
  const page = await open(t, await Server.view(t, record()), "#tick=50");
  await reaches(page, 50);
  await page.getByRole("tab", { name: "Input" }).click();
  const actions = (seat: number): Promise<string[]> =>
    page.locator(`[data-seat="${seat}"] [data-action]`).allTextContents();
  assert.deepEqual([await actions(0), await actions(1)], [["move-up"], ["firepressedreleased"]]);
  await page.getByRole("button", { name: "Step forward" }).click();
  await reaches(page, 51);
  assert.deepEqual(await actions(1), []);

  await page.getByLabel("Timeline").fill("20");
  await page.getByRole("button", { name: "Previous mark" }).click();
  await page.getByRole("tab", { name: "Events" }).click();
  await page.locator(".events").getByText("Match phase").waitFor();

  await page.getByLabel("Tick", { exact: true }).fill("1100");
  await page.keyboard.press("Enter");
  await page.getByLabel("Speed").selectOption("8");
  await page.getByRole("button", { name: "Play" }).click();
  await reaches(page, 1499);
  await page.getByRole("button", { name: "Play" }).waitFor();
});

test("a replay that diverges jumps to that tick, with the differing fields marked", async (t) => {
  const replay = record("--trace");
  const page = await open(t, await Server.view(t, replay, "--set", "walk_speed=3"), "#tick=900");
  const headline = await page.getByText("diverges from the recording").innerText();
  const tick = Number(/tick (\d+)/.exec(headline)?.[1]);
  assert.ok(tick <= 40, "by then the first player walks faster than 3 m/s");
  await page.getByRole("button", { name: "Jump to it" }).click();
  await reaches(page, tick);
  await page.locator("[data-field].differs").first().waitFor();
  assert.match(await page.locator(".inspector").innerText(), /Recorded: /);
  assert.equal(await page.locator('[data-field="Health.points"]:not(.differs)').count(), 1);
});

test("a damaged replay shows its good prefix, and says so", async (t) => {
  const whole = record("--bots", "2");
  const damaged = join(tempFolder(), "damaged.rpl");
  const bytes = readFileSync(whole);
  const at = Math.floor(bytes.length * 0.75);
  bytes.writeUInt8(bytes.readUInt8(at) ^ 0xff, at);
  writeFileSync(damaged, bytes);

  const server = await Server.view(t, damaged);
  const page = await open(t, server, "#tick=99999");
  const headline = await page.getByText("This replay is damaged").innerText();
  const last = Number(/first (\d+) ticks/.exec(headline)?.[1]) - 1;
  assert.ok(last > 100 && last < 1499);
  await reaches(page, last);
  assert.equal(await page.locator(".hash").innerText(), stateAt(whole, last).hash);

  for (const query of [
    `from=${last + 1}&count=1`,
    "from=-1&count=1",
    "from=0",
    "from=1e3&count=1",
  ]) {
    assert.equal((await fetch(`http://${server.address}/replay/clip?${query}`)).status, 400, query);
  }
  await server.stop();
  await page.keyboard.press("Home");
  await page.getByRole("heading", { name: "Disconnected" }).waitFor();
});
