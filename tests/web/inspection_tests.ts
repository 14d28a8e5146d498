// The viewer's tools for finding bugs.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { drawn, open, reaches, until, type View, viewOf } from "./browser";
import {
  gallery,
  recordGallery,
  reprise,
  Server,
  stateAt,
  tempFolder,
  withVariables,
} from "./programs";

interface Kill {
  tick: number;
  event: string;
  fields: { victim: number };
}

function recordFight(ticks: number, ...args: string[]): { replay: string; kills: Kill[] } {
  const replay = join(tempFolder(), "fight.rpl");
  const endless = ["warmup=0", "score_limit=1000000", "time_limit=1000000"].flatMap((setting) => [
    "--set",
    setting,
  ]);
  reprise(
    "run",
    "--bots",
    "4",
    "--seed",
    "1",
    "--ticks",
    String(ticks),
    "--out",
    replay,
    ...endless,
    ...args,
  );
  const lines = reprise("export", replay, "--what", "events").split("\n");
  return {
    replay,
    kills: lines.filter((line) => line.includes('"kill"')).map((line) => JSON.parse(line) as Kill),
  };
}

test("a search finds kills, whose names lead to a plot, on which a click goes there", async (t) => {
  const { replay, kills } = recordFight(3000);
  const page = await open(t, await Server.view(t, replay), "#tick=0&panel=Events", {
    viewport: { width: 900, height: 700 },
  });
  await page.getByLabel("Kind of event").selectOption("kill");
  await page.getByText(`${kills.length} found`).waitFor();
  const own = kills.filter(({ fields }) => fields.victim === kills[0]?.fields.victim);
  const victim = await page.getByRole("listitem").first().getByRole("button").last().innerText();
  assert.match(victim, /^Bot \d$/);
  await page.getByLabel("Search events").fill(`victim=bot ${victim.slice(4)}x`);
  await page.getByText("0 found", { exact: true }).waitFor();
  await page.getByLabel("Search events").fill(`"victim=${victim}"`);
  await page.getByText(`${own.length} found`, { exact: true }).waitFor();
  await page.getByRole("listitem").first().getByRole("button", { name: victim }).click();
  await reaches(page, own[0]?.tick ?? NaN);

  await page.keyboard.press("ArrowLeft");
  await page.locator('[data-field="Controller.pawn"]:enabled').click();
  await page.locator('[data-field="Health.points"]').click();
  const plot = page.getByRole("group", { name: `Plot of Health.points of ${victim}` });
  await plot.and(page.locator("[aria-busy=false]")).getByText("25 to 100").waitFor();
  const { width = NaN } = (await plot.locator(".area").boundingBox()) ?? {};
  await plot.locator(".area").click({ position: { x: width / 2, y: 9 } });
  await until(
    async () => Number(await page.locator("main").getAttribute("data-tick")),
    (tick) => Math.abs(tick - 1500) < 10,
  );
});

test("every kill has a mark that a key and a click reach, and a dead player's camera stays", async (t) => {
  const { replay, kills } = recordFight(40_000);
  const ticks = [...new Set(kills.map(({ tick }) => tick))];
  const page = await open(t, await Server.view(t, replay), "#tick=0&panel=Show");
  await reaches(page, 0);
  const marks = page.getByRole("tabpanel").locator(".legend").last();
  for (const label of await marks.locator("label").all()) {
    await label.getByRole("checkbox").setChecked((await label.innerText()).startsWith("kill"));
  }
  const colours = await marks
    .locator(".swatch")
    .evaluateAll((all) => all.map((one) => one.style.background));
  assert.equal(new Set(colours).size, colours.length);
  const visited = await page.evaluate(async (count) => {
    const slider = document.querySelector<HTMLInputElement>("[type=range]");
    for (let press = 0; press < count; ++press)
      document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "]", bubbles: true }));
    while (slider?.value === "0") await new Promise(requestAnimationFrame);
    return Number(slider?.value);
  }, ticks.length);
  assert.equal(visited, ticks.at(-1));

  const { x = NaN, y = NaN, width = NaN } = (await page.locator(".marks").boundingBox()) ?? {};
  for (const pixel of [100, 101, 250].map((offset) => Math.round(x) + offset)) {
    await page.mouse.click(pixel, y + 8);
    const gap = (tick: number): number => Math.abs(tick - ((pixel - x) / width) * 39_999);
    await reaches(page, [...ticks].sort((a, b) => gap(a) - gap(b))[0] ?? NaN);
  }

  const [{ tick, fields } = { tick: NaN, fields: { victim: NaN } }] = kills;
  const { name = "" } =
    stateAt(replay, tick).players.find(({ controller }) => controller === fields.victim) ?? {};
  await page.getByLabel("Timeline").fill(String(tick - 1));
  await page.getByLabel("Camera").selectOption({ label: name });
  await page.locator(".crosshair").waitFor();
  await reaches(page, tick - 1);
  const alive = await viewOf(page);
  await page.getByRole("button", { name: "Step forward" }).click();
  await page.getByText("Waiting to spawn").waitFor();
  assert.deepEqual(await viewOf(page), alive);
});

test("under --set both runs show, opened on the field that differs, and the banner says why", async (t) => {
  const { replay } = recordFight(1200);
  const page = await open(t, await Server.view(t, replay, "--set", "damage=30"));
  await page.getByText(/With --set damage=30, this build diverges/).waitFor();
  const cell = page.locator('dd:has([data-field="Health.points"].differs)');
  assert.match(await cell.innerText(), /70\s+Recorded settings: 75/);
  assert.deepEqual(await page.locator(".pane-owner").allInnerTexts(), [
    "Changed",
    "Recorded settings",
  ]);
});

test("--against shows another build's run, or another replay, beside this one", async (t) => {
  const old = withVariables(gallery, { GALLERY_OLD: "1" });
  const [before, now] = [recordGallery(old, "--trace"), recordGallery(gallery)];
  for (const [args, other] of [
    [[before, "--against", old], "Other build"],
    [[now, "--against", before], "hall.rpl"],
  ] as const) {
    const page = await open(t, await Server.viewWith(t, gallery, ...args));
    await reaches(page, 100);
    await page.locator('[data-field="Transform.position.z"].differs').waitFor();
    assert.match(await page.getByLabel("Inspect").locator(":checked").innerText(), /Crate/);
    assert.equal(await page.locator(".pane-owner").last().innerText(), other);
  }
});

test("a second run that would kill the viewer is shown up to that tick", async (t) => {
  const old = withVariables(gallery, { GALLERY_OLD: "1" });
  const dies = recordGallery(old, "--set", "die_at=60");
  for (const [args, said] of [
    [[dies, "--set", "die_at=100000"], /dies or hangs on tick 60|failed on tick 60/],
    [[recordGallery(gallery), "--against", dies], /other replay's verdict is crashed, at tick 60/],
  ] as const) {
    const page = await open(t, await Server.viewWith(t, gallery, ...args));
    await page.getByText(said).waitFor();
  }
});

test("overlays draw, a seat's view hides what it was not sent, and a link keeps it all", async (t) => {
  const page = await open(t, await Server.viewWith(t, gallery, recordGallery(gallery)), "#tick=50");
  await until(
    () => drawn(page, "lines"),
    (count) => count === 1,
  );
  await page.getByRole("tab", { name: "Show" }).click();
  let lines = 1;
  for (const layer of ["Colliders", "Contacts", "Velocities", "Paths"]) {
    await page.getByLabel(layer).check();
    lines = await until(
      () => drawn(page, "lines"),
      (count) => count > lines,
    );
  }
  const statues = async (): Promise<number> =>
    page.getByLabel("Inspect").locator("option", { hasText: "Statue" }).count();
  assert.equal(await statues(), 2);
  await page.getByLabel("Seen by").selectOption("0");
  await until(statues, (count) => count === 1);

  // The keys are the replay's again after each click.
  await page.getByRole("tab", { name: "Scores" }).click();
  await page.keyboard.press("ArrowRight");
  await reaches(page, 51);
  await page.mouse.move(200, 150);
  const apart = (a: View, b: View): number => Math.hypot(a.x - b.x, a.y - b.y, a.z - b.z);
  const start = await viewOf(page);
  await page.mouse.wheel(0, -100);
  await page.waitForURL(/tick=51&eye=.*panel=Scores&show=colliders.*seat=0/);
  const eye = await until(
    () => viewOf(page),
    (view) => apart(view, start) > 1,
  );
  await page.getByRole("button", { name: "Copy a link" }).click();
  await page.reload();
  await page.getByRole("table").getByText("Grace").waitFor();
  assert.equal(await statues(), 1);
  await until(
    () => viewOf(page),
    (view) => apart(view, eye) < 0.1,
  );
});

test("a slow seek is marked, and a page reloads when another view takes its port", async (t) => {
  const { replay } = recordFight(1000);
  const server = await Server.view(t, replay);
  const page = await open(t, server, "#tick=10");
  await reaches(page, 10);
  let release = (): void => undefined;
  const released = new Promise<void>((resolve) => (release = resolve));
  await page.route(/clip/, (route) => released.then(() => route.continue()), { times: 1 });
  await page.keyboard.press("End");
  await page.locator("main[aria-busy=true] .loading").waitFor();
  release();
  await reaches(page, 999);
  const stream = await page
    .locator('[data-field^="random"], [data-field^="Random"]')
    .first()
    .textContent();
  assert.ok(reprise("state", replay, "--tick", "999", "--json").includes(`"${stream ?? ""}"`));

  await server.stop();
  await Server.view(t, recordGallery(gallery), "--http", server.address);
  await page.getByRole("heading", { name: "hall.rpl" }).waitFor();
  await page.getByText(/cannot play this replay.*only the keyframes/).waitFor();
  await page
    .getByLabel("Inspect")
    .locator("option", { hasText: "Crate" })
    .waitFor({ state: "attached" });
});
