import { freshContext } from "../ui/chart";
import { h } from "../ui/dom";
import type { MarkTrack } from "./messages";
import type { Replay } from "./replay";

/** The engine's everyday events, which would bury the rest. They start switched off. */
const routine = /^(actor:|overlap:|world:|possession:|body:|hit$|keyframe$)/;
/** So does a kind that comes on more of the ticks than this, unless there are few. */
const mostShareAtFirst = 1 / 30;
const fewMarks = 100;
/** How far from a mark a click may be, in pixels. */
const clickReach = 12;

/** The index of the first that is at least `tick`. */
function firstFrom(ticks: Uint32Array, tick: number): number {
  let [low, high] = [0, ticks.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((ticks[middle] ?? 0) < tick) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The slider, a row of marks for each kind above it, and a legend that switches each kind. */
export class Timeline {
  readonly element: HTMLElement;
  readonly legend: HTMLElement;

  private readonly slider: HTMLInputElement;
  private readonly lane = h("canvas", { class: "marks", "aria-hidden": true });
  private readonly tracks: MarkTrack[];
  private readonly colours: Map<MarkTrack, string>;
  private readonly shown: Set<MarkTrack>;
  private readonly last: number;

  constructor({ outline, reels, ticks, game }: Replay, seek: (tick: number) => void) {
    this.last = ticks - 1;
    const marks = reels[0]?.marks ?? [];
    const most = Math.max(fewMarks, ticks * mostShareAtFirst);
    const usual = marks.filter(
      ({ kind, ticks: { length } }) =>
        !routine.test(kind) && !game.cosmetic.includes(kind) && length <= most,
    );
    const troubles = Object.entries({
      divergence: outline.divergence?.tick,
      failure: outline.failure,
    }).flatMap(([kind, tick]) =>
      tick === undefined ? [] : { kind, ticks: Uint32Array.of(Math.min(tick, this.last)) },
    );
    this.shown = new Set([...troubles, ...usual]);
    this.tracks = [...new Set([...this.shown, ...marks])];
    // Steps of the golden angle keep neighbours in the list far apart in hue, and no two alike.
    this.colours = new Map(
      this.tracks.map((track, index) => [
        track,
        `hsl(${(355 + 137.5 * (index + 1 - troubles.length)) % 360} 85% ${index % 2 ? 72 : 60}%)`,
      ]),
    );
    for (const track of troubles) this.colours.set(track, "#ff4d5e");

    this.slider = h("input", {
      type: "range",
      min: 0,
      max: this.last,
      value: 0,
      "aria-label": "Timeline",
    });
    this.slider.addEventListener("input", () => seek(this.slider.valueAsNumber));
    this.lane.addEventListener("click", (event) =>
      seek(this.markAt(event)?.tick ?? Math.round(this.tickAt(event))),
    );
    this.lane.addEventListener("pointermove", (event) => {
      const mark = this.markAt(event);
      this.lane.title = mark ? `${mark.kind}, tick ${mark.tick}` : "";
    });
    this.element = h("div", { class: "timeline" }, this.lane, this.slider);
    this.legend = h("div", { class: "legend" }, ...this.tracks.map((track) => this.toggle(track)));
    new ResizeObserver(() => this.drawMarks()).observe(this.lane);
  }

  show(tick: number): void {
    if (this.slider.valueAsNumber !== tick) this.slider.valueAsNumber = tick;
    this.element.style.setProperty("--played", `${(100 * tick) / Math.max(1, this.last)}%`);
  }

  /** The nearest mark after `tick`, or before it, or else that end of the replay. */
  markFrom(tick: number, direction: 1 | -1): number {
    const rows = this.rows.map(({ ticks }) => ticks);
    return direction > 0
      ? Math.min(this.last, ...rows.map((ticks) => ticks[firstFrom(ticks, tick + 1)] ?? Infinity))
      : Math.max(0, ...rows.map((ticks) => ticks[firstFrom(ticks, tick) - 1] ?? 0));
  }

  private get rows(): MarkTrack[] {
    return this.tracks.filter((track) => this.shown.has(track));
  }

  private tickAt({ clientX }: MouseEvent): number {
    const { left, width } = this.lane.getBoundingClientRect();
    return ((clientX - left) / width) * this.last;
  }

  /** The one that is nearest to the pointer, if any is near. */
  private markAt(event: MouseEvent): { kind: string; tick: number } | undefined {
    const { top, width, height } = this.lane.getBoundingClientRect();
    const [pointed, { rows }] = [this.tickAt(event), this];
    const candidates = rows.flatMap(({ kind, ticks }, row) => {
      const next = firstFrom(ticks, pointed);
      const rise = ((row + 0.5) * height) / rows.length - (event.clientY - top);
      return [...ticks.subarray(Math.max(0, next - 1), next + 1)].map((tick) => {
        const aside = Math.abs(((tick - pointed) * width) / this.last);
        return { kind, tick, aside, gap: Math.hypot(aside, rise) };
      });
    });
    return candidates.filter(({ aside }) => aside <= clickReach).sort((a, b) => a.gap - b.gap)[0];
  }

  private toggle(track: MarkTrack): HTMLElement {
    const box = h("input", { type: "checkbox", checked: this.shown.has(track) });
    box.addEventListener("change", () => {
      if (!this.shown.delete(track)) this.shown.add(track);
      this.drawMarks();
    });
    const colour = h("span", { class: "swatch" });
    colour.style.background = this.colours.get(track) ?? "";
    return h("label", {}, box, colour, track.kind, h("small", {}, String(track.ticks.length)));
  }

  private drawMarks(): void {
    const { rows, lane } = this;
    const context = freshContext(lane);
    if (!context) return;
    const [width, height] = [lane.clientWidth, lane.clientHeight / rows.length];
    rows.forEach((track, row) => {
      context.fillStyle = this.colours.get(track) ?? "";
      let drawn = -Infinity;
      for (const tick of track.ticks) {
        const x = Math.min(Math.max((width * tick) / Math.max(1, this.last), 1.5), width - 1.5);
        if (x - drawn >= 0.5)
          context.fillRect((drawn = x) - 1.5, row * height, 3, Math.max(1, height - 0.5));
      }
    });
  }
}
