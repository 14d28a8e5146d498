// Each seat's actions and edges on one tick.

import type { Scene } from "../state/scene";
import { type Child, h, Slot, swatch } from "../ui/dom";
import type { Still } from "./messages";

const mostSeats = 32;

function actionChip({ name, value, presses, releases }: Still["actions"][number]): HTMLElement {
  const edge = (count: number, word: string): Child =>
    count > 0 && h("b", { class: word }, count > 1 ? `${word} ×${count}` : word);
  const amount = value !== 0 && value !== 1 && ` ${value.toFixed(2)}`;
  return h(
    "span",
    { class: value === 0 ? "chip" : "chip held", "data-action": name },
    name,
    amount,
    edge(presses, "pressed"),
    edge(releases, "released"),
  );
}

export class SeatsPanel {
  readonly element = h("div", { class: "seats" });

  private readonly slot = new Slot(this.element);

  show({ players }: Scene, { actions, inputs }: Still): void {
    const seats = new Set(players.flatMap(({ seat }) => seat ?? []));
    const busy = [
      ...actions.map(({ seat }) => String(seat)),
      ...inputs.map((line) => line.split(" ")[0] ?? ""),
    ];
    // Among very many seats, those that do something come first.
    const ids = [...new Set(seats.size > mostSeats ? busy : [...[...seats].map(String), ...busy])];
    const rows = ids.slice(0, mostSeats).map((id) => {
      const own = players.filter(({ seat }) => String(seat) === id);
      return {
        id,
        name: own.map(({ name }) => name).join(", "),
        colour: own[0]?.colour,
        actions: actions.filter(({ seat }) => String(seat) === id),
        lines: inputs
          .filter((line) => line.startsWith(`${id} `))
          .map((line) => line.slice(id.length + 1)),
      };
    });
    this.slot.show(rows, () => {
      if (rows.length === 0) return [h("p", { class: "muted" }, "No seat is in use on this tick.")];
      return rows.map((row) =>
        h(
          "div",
          { "data-seat": row.id },
          h(
            "h4",
            {},
            row.colour !== undefined && swatch(row.colour),
            h("bdi", {}, row.name),
            h("small", {}, row.id === "-" ? "the server" : `seat ${row.id}`),
          ),
          h("p", {}, ...row.actions.map(actionChip), h("code", {}, row.lines.join(" · "))),
        ),
      );
    });
  }
}
