// How a game is drawn.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import type { Page } from "playwright-core";
import { drawn, open, playing, until } from "./browser";
import { gallery, reprise, Server, tempFolder, withVariables } from "./programs";

const triangle = Buffer.from(new Float32Array([-3, 1, -3, 0, 1, 3, 3, 1, -3]).buffer);

/** One large red triangle that faces up. */
function gltf(uri?: string): string {
  return JSON.stringify({
    asset: { version: "2.0" },
    scene: 0,
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, material: 0 }] }],
    materials: [{ pbrMetallicRoughness: { baseColorFactor: [1, 0, 0, 1] } }],
    accessors: [
      {
        bufferView: 0,
        componentType: 5126,
        count: 3,
        type: "VEC3",
        min: [-3, 1, -3],
        max: [3, 1, 3],
      },
    ],
    bufferViews: [{ buffer: 0, byteLength: triangle.length }],
    buffers: [{ byteLength: triangle.length, uri }],
  });
}

function glb(): Buffer {
  const text = Buffer.from(gltf().padEnd(4 * Math.ceil(gltf().length / 4)));
  const words = (...values: number[]): Buffer => Buffer.from(Uint32Array.from(values).buffer);
  const chunks = Buffer.concat([
    words(text.length),
    Buffer.from("JSON"),
    text,
    words(triangle.length),
    Buffer.from("BIN\0"),
    triangle,
  ]);
  return Buffer.concat([Buffer.from("glTF"), words(2, 12 + chunks.length), chunks]);
}

/** Whether the middle of the picture is pure red, as the screen shows it. */
async function isRed(page: Page): Promise<boolean> {
  const shot = await page.screenshot({ clip: { x: 372, y: 242, width: 16, height: 16 } });
  return page.evaluate(
    async (bytes) => {
      const context = new OffscreenCanvas(1, 1).getContext("2d");
      context?.drawImage(await createImageBitmap(new Blob([Uint8Array.from(bytes)])), 0, 0);
      const [red = 0, green = 0, blue = 0] = context?.getImageData(0, 0, 1, 1).data ?? [];
      return red > 150 && green + blue < 80;
    },
    [...shot],
  );
}

function withoutWebGl(): void {
  const { prototype } = HTMLCanvasElement;
  const real = Reflect.get(prototype, "getContext") as (kind: string) => unknown;
  Reflect.set(prototype, "getContext", function (this: unknown, kind: string) {
    return kind === "2d" ? real.call(this, kind) : null;
  });
}

test("a class is drawn as its model, with WebGL and without", async (t) => {
  const folder = tempFolder();
  writeFileSync(join(folder, "statue.glb"), glb());
  writeFileSync(
    join(folder, "crate.gltf"),
    gltf(`data:application/octet-stream;base64,${triangle.toString("base64")}`),
  );
  const server = await Server.serveWith(t, withVariables(gallery, { GALLERY_MODELS: folder }));
  for (const before of [undefined, withoutWebGl]) {
    const page = await open(t, server, "#play=hall", { before });
    await until(
      () => drawn(page, "models"),
      (count) => count === 2,
    );
    assert.equal(
      await page.locator(".stage").getAttribute("data-painter"),
      before ? "bare" : "plain",
    );
    await until(() => isRed(page), Boolean);
  }
});

test("a model that is missing, damaged or in pieces gives way to the collider, with a notice", async (t) => {
  const folder = tempFolder();
  const server = await Server.serveWith(t, withVariables(gallery, { GALLERY_MODELS: folder }));
  writeFileSync(join(folder, "crate.gltf"), gltf("crate.bin"));
  const page = await open(t, server, "#play=hall");
  await page.getByText(/Statue is drawn as its collider.*cannot read 'statue.glb'/).waitFor();
  await page.getByText(/Crate is drawn as its collider.*needs the file crate.bin/).waitFor();
  writeFileSync(join(folder, "statue.glb"), glb().subarray(0, 40));
  await page.reload();
  await page.getByText(/Statue is drawn as its collider.*cannot be read as glTF/).waitFor();
  await playing(page);
  assert.equal(await isRed(page), false);
  assert.equal(
    (await fetch(`http://${server.address}/game?name=gallery&model=../crate.gltf`)).status,
    404,
  );
});

test("a thousand actors take a few calls, and every player can be reached", async (t) => {
  const replay = join(tempFolder(), "crowd.rpl");
  reprise(
    "run",
    "--bots",
    "1000",
    "--ticks",
    "5",
    "--set",
    "size=250",
    "--set",
    "warmup=0",
    "--out",
    replay,
  );
  const page = await open(t, await Server.view(t, replay), "#tick=4&panel=Scores");
  const calls = await until(
    () => drawn(page, "calls"),
    (count) => count > 0,
  );
  assert.ok(calls <= 8, `${calls} calls`);
  await page.getByRole("button", { name: "Show 990 more" }).click();
  await page.getByRole("button", { name: "Show 900 more" }).click();
  assert.equal(await page.locator("tbody tr").count(), 1000);
  await page.getByLabel("Camera").selectOption({ label: "Bot 1000" });
  await page.locator(".crosshair").waitFor();
});
