import { readingsOf, sentence } from "../state/readings";
import type { Scene } from "../state/scene";
import { clock, h, Slot } from "./dom";

const mostFigures = 3;

/** The phase, the game's countdown, and its numbers for the whole match. */
export class Status {
  readonly element = h("div", { class: "status" });

  private readonly slot = new Slot(this.element);

  show({ world, phase, deadline }: Scene, tickRate: number): void {
    const left = Math.ceil((deadline - world.tick) / tickRate);
    const countdown = left > 0 && phase !== "over" && clock(left);
    const numbers = readingsOf(world, "match", 0)
      .filter(({ form, value }) => form !== "flag" || value !== 0)
      .slice(0, mostFigures);
    this.slot.show([phase, countdown, numbers], () => [
      h("span", { class: "phase", "data-phase": phase }, sentence(phase)),
      countdown && h("b", { role: "timer" }, countdown),
      ...numbers.map(({ label, text, form }) =>
        h(
          "span",
          { class: "figure" },
          h("span", { class: "muted" }, label),
          form !== "flag" && h("b", {}, ` ${text}`),
        ),
      ),
    ]);
  }
}
