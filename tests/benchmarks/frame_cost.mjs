// What a display's frame costs a client in WebAssembly. frame_cost.cpp does the same natively.
// Usage: node frame_cost.mjs PACKAGE_FOLDER HOST:PORT FRAMES

import { performance } from "node:perf_hooks";
import { argv, stdout } from "node:process";
import { setTimeout } from "node:timers/promises";

const [folder, address, frames] = argv.slice(2);
const frameMilliseconds = 1000 / 60;
const settlingFrames = 240;

const { connect } = await import(`${folder}/dist/node.js`);
const client = await connect({ address, onEvent: () => undefined });
client.key("KeyW", "down");

let before = performance.eventLoopUtilization();
let reading = 0;
for (let frame = -settlingFrames; frame < Number(frames); ++frame) {
  if (frame === 0) [before, reading] = [performance.eventLoopUtilization(), 0];
  const began = performance.now();
  client.poll();
  const polled = performance.now();
  client.scene();
  client.view(frameMilliseconds / 1000);
  reading += performance.now() - polled;
  await setTimeout(Math.max(began + frameMilliseconds - performance.now(), 0));
}

// The package also polls when bytes come, so all the time that Node was busy counts.
const polling = performance.eventLoopUtilization(before).active - reading;
const each = (milliseconds) => milliseconds / 1000 / Number(frames);
const actors = client.scene().count;
stdout.write(`${JSON.stringify({ actors, polling: each(polling), reading: each(reading) })}\n`);
client.close();
