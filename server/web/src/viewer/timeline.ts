import { paletteColour } from "../state/scene";
import { cssColour, h, swatch } from "../ui/dom";
import type { MarkTrack, Outline } from "./messages";

/** The engine's everyday events, which would bury the rest. They start switched off. */
const routine = /^(actor:|overlap:|world:|possession:|hit$)/;
const mostMarksAtFirst = 300;
const mostTallMarks = 40;

/** Marks closer than a thousandth of the timeline are drawn as one. */
const resolution = 1000;

/** The slider, the marks above it, and a legend that switches each kind of mark. */
export class Timeline {
  readonly element: HTMLElement;
  readonly legend: HTMLElement;

  private readonly slider: HTMLInputElement;
  private readonly lane = h("div", { class: "marks", "aria-hidden": true });
  private readonly shown: Set<MarkTrack>;

  constructor(
    private readonly outline: Outline,
    seek: (tick: number) => void,
  ) {
    const { marks, ticks } = outline;
    this.shown = new Set(
      marks.filter(({ kind, total }) => !routine.test(kind) && total <= mostMarksAtFirst),
    );
    this.slider = h("input", {
      type: "range",
      min: 0,
      max: ticks - 1,
      value: 0,
      "aria-label": "Timeline",
    });
    this.slider.addEventListener("input", () => seek(this.slider.valueAsNumber));
    this.lane.addEventListener("click", ({ target }) => {
      const tick = target instanceof HTMLElement ? target.dataset.tick : undefined;
      if (tick) seek(Number(tick));
    });
    this.element = h("div", { class: "timeline" }, this.lane, this.slider);
    this.legend = h("div", { class: "legend" }, ...marks.map((track) => this.toggle(track)));
    this.drawMarks();
  }

  show(tick: number): void {
    if (this.slider.valueAsNumber !== tick) this.slider.valueAsNumber = tick;
    this.element.style.setProperty("--played", this.place(tick));
  }

  /** The nearest mark after `tick`, or before it, or else that end of the replay. */
  markFrom(tick: number, direction: 1 | -1): number {
    const { ticks, divergence } = this.outline;
    return [...this.shown]
      .flatMap((track) => track.ticks)
      .concat(divergence?.tick ?? [])
      .filter((mark) => (mark - tick) * direction > 0)
      .reduce(
        (a, b) => (direction > 0 ? Math.min(a, b) : Math.max(a, b)),
        direction > 0 ? ticks - 1 : 0,
      );
  }

  private place(tick: number): string {
    return `${(100 * tick) / Math.max(1, this.outline.ticks - 1)}%`;
  }

  private colourOf(track: MarkTrack): number {
    return paletteColour(this.outline.marks.indexOf(track));
  }

  private toggle(track: MarkTrack): HTMLElement {
    const box = h("input", { type: "checkbox", checked: this.shown.has(track) });
    box.addEventListener("change", () => {
      if (!this.shown.delete(track)) this.shown.add(track);
      this.drawMarks();
    });
    return h(
      "label",
      {},
      box,
      swatch(this.colourOf(track)),
      track.kind,
      h("small", {}, String(track.total)),
    );
  }

  private drawMarks(): void {
    const mark = (tick: number, kind: string): HTMLElement => {
      const element = h("i", {
        title: `${kind}, tick ${tick}`,
        "data-tick": tick,
        "data-kind": kind,
      });
      element.style.left = this.place(tick);
      return element;
    };
    const { ticks, divergence } = this.outline;
    this.lane.replaceChildren();
    // The rarer a kind, the more it stands out.
    for (const track of [...this.shown].sort((a, b) => b.total - a.total)) {
      let last = -Infinity;
      for (const tick of track.ticks) {
        if (tick - last < ticks / resolution) continue;
        last = tick;
        const element = this.lane.appendChild(mark(tick, track.kind));
        element.style.color = cssColour(this.colourOf(track));
        element.classList.toggle("frequent", track.total > mostTallMarks);
      }
    }
    if (divergence) this.lane.append(mark(divergence.tick, "divergence"));
  }
}
