// Times the replay viewer in Chromium, and prints seconds as JSON.
// Usage: node viewer_cost.mjs PAGE_BUILD_FOLDER CHROMIUM HOST:PORT

/* global document, requestAnimationFrame, performance, Event */

import { createRequire } from "node:module";
import process from "node:process";

const [folder, executablePath, address] = process.argv.slice(2);
const { chromium } = createRequire(`${folder}/`)("playwright-core");

/** In the page. A seek lasts from the slider's event to the frame after the one that drew it. */
async function measure() {
  const frame = () => new Promise(requestAnimationFrame);
  const [main, slider] = ["main", "[type=range]"].map((name) => document.querySelector(name));
  const seek = async (share) => {
    const began = performance.now();
    slider.value = String(Math.round(share * Number(slider.max)));
    slider.dispatchEvent(new Event("input"));
    while (main.dataset.tick !== slider.value) await frame();
    await frame();
    return (performance.now() - began) / 1000;
  };
  const seeks = [];
  for (let turn = 1; turn <= 20; ++turn) seeks.push(await seek((turn * 0.618034) % 1));

  const menu = document.querySelector("[aria-label=Inspect]");
  menu.value = [...menu.options].find(({ text }) => text.includes("Soldier")).value;
  menu.dispatchEvent(new Event("change"));
  const cell = '[data-field="Health.points"]';
  while (!document.querySelector(cell)) await frame();
  const began = performance.now();
  document.querySelector(cell).click();
  const meanwhile = [];
  for (let turn = 1; !document.querySelector(".plot[aria-busy=false]"); ++turn) {
    meanwhile.push(await seek((0.3 + turn * 0.618034) % 1));
  }
  const plot = (performance.now() - began) / 1000;
  return { seek: Math.max(...seeks), plot, seekInPlot: Math.max(...meanwhile) };
}

const browser = await chromium.launch({ executablePath, args: ["--disable-3d-apis"] });
const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
await page.goto(`http://${address}/#tick=0`);
await page.locator('main[data-tick="0"]').waitFor();
process.stdout.write(JSON.stringify(await page.evaluate(measure)));
await browser.close();
