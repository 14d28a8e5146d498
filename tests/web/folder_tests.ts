import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { heading, open, reaches } from "./browser";
import { gallery, recordGallery, Server, tempFolder, withVariables } from "./programs";

test("a folder lists its failures first, and opens findings that throw or kill", async (t) => {
  const folder = tempFolder();
  const odd = "a <img src=x> & #1?.rpl";
  copyFileSync(recordGallery(gallery), join(folder, odd));
  writeFileSync(join(folder, "b.rpl"), "This is no replay, but a note about one.");
  const old = withVariables(gallery, { GALLERY_OLD: "1" });
  copyFileSync(recordGallery(old, "--set", "die_at=60"), join(folder, "dies.rpl"));
  mkdirSync(join(folder, "found"));
  const search = [
    "--set",
    "throw_at=40",
    "--findings",
    "1",
    "--seconds",
    "60",
    "--shrink-seconds",
    "1",
  ];
  assert.equal(
    spawnSync(gallery, ["explore", ...search, "--out", join(folder, "found")]).status,
    1,
  );

  const page = await open(t, await Server.viewWith(t, gallery, folder));
  await heading(page, "3 of 4 did not verify");
  assert.deepEqual(await page.getByRole("article").getByRole("link").allInnerTexts(), [
    "dies.rpl",
    "found/finding-1.rpl",
    "b.rpl",
    odd,
  ]);
  assert.deepEqual(await page.locator(".verdict").allInnerTexts(), [
    "crashed",
    "crashed",
    "damaged",
    "verified",
  ]);
  assert.equal(await page.locator("img, b").count(), 0);

  for (const [name, tick] of [
    ["dies.rpl", 60],
    ["found/finding-1.rpl", 40],
  ] as const) {
    await page.getByRole("link", { name }).click();
    await page.getByText(`The game failed on tick ${tick}.`).waitFor();
    await reaches(page, tick - 1);
    await page.getByRole("link", { name: "All replays" }).click();
  }
  await page.getByRole("link", { name: "b.rpl" }).click();
  await heading(page, "This replay cannot be shown");
  await page.getByRole("link", { name: "All replays" }).click();
  await page.getByLabel("Search").fill("grace VERIFIED");
  assert.equal(await page.getByRole("article").count(), 1);
  await page.getByRole("link", { name: odd }).click();
  await heading(page, odd);
  await reaches(page, 299);
});
