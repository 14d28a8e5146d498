import type { Reading } from "../state/readings";
import { h, Slot } from "./dom";

const mostGauges = 6;

/** A player's health, ammunition and the like. A bar is full at the most that it has shown. */
export class Gauges {
  readonly element = h("div", { class: "gauges" });

  private readonly slot = new Slot(this.element);
  private readonly seen = new Map<string, { peak: number; last: number }>();

  show(readings: Reading[]): void {
    const shown = readings.filter(({ form, value }) => form !== "flag" || value !== 0);
    this.slot.show(shown.slice(0, mostGauges), (all) => all.map((reading) => this.gauge(reading)));
  }

  private gauge({ label, value, text, form }: Reading): HTMLElement {
    if (form === "flag") return h("div", { class: "chip flag" }, label);
    if (form === "choice") return h("div", { class: "chip" }, `${label}: ${text}`);
    const { peak, last } = this.seen.get(label) ?? { peak: value, last: value };
    const max = Math.max(peak, value, 1);
    this.seen.set(label, { peak: max, last: value });
    return h(
      "div",
      { class: value < last ? "gauge fell" : "gauge", role: "group", "aria-label": label },
      h("span", {}, label),
      h("b", {}, text),
      h("progress", { max, value }),
    );
  }
}
