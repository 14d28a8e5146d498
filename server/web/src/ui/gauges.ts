import type { Reading } from "../state/readings";
import { h, Slot } from "./dom";

const mostGauges = 6;

/**
 * A player's health, ammunition and the like. What starts above zero can run out, so it has a
 * bar, which is full at the most that it has shown.
 */
export class Gauges {
  readonly element = h("div", { class: "gauges" });

  private readonly slot = new Slot(this.element);
  private readonly seen = new Map<string, { first: number; peak: number; last: number }>();

  /** The score is for small screens, where the scoreboard starts hidden. */
  show(readings: Reading[], score?: number): void {
    const shown = readings.filter(({ form, value }) => form !== "flag" || value !== 0);
    this.slot.show([shown, score], () => [
      ...shown.slice(0, mostGauges).map((reading) => this.gauge(reading)),
      score !== undefined &&
        h("div", { class: "gauge score" }, h("span", {}, "Score"), h("b", {}, String(score))),
    ]);
  }

  private gauge({ label, value, text, form }: Reading): HTMLElement {
    if (form === "flag") return h("div", { class: "chip flag" }, label);
    if (form === "choice") return h("div", { class: "chip" }, `${label}: ${text}`);
    const { first, peak, last } = this.seen.get(label) ?? {
      first: value,
      peak: value,
      last: value,
    };
    const max = Math.max(peak, value, 1);
    this.seen.set(label, { first, peak: max, last: value });
    return h(
      "div",
      {
        class: value < last && first > 0 && Number.isInteger(value + last) ? "gauge fell" : "gauge",
        role: "group",
        "aria-label": label,
      },
      h("span", {}, label),
      h("b", {}, text),
      first > 0 && h("progress", { max, value }),
    );
  }
}
