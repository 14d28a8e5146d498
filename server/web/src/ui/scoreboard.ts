import type { Scene } from "../state/scene";
import { type Rank, ranksIn } from "../state/standings";
import { button, type Child, h, Slot, swatch } from "./dom";

const rowsAtFirst = 10;

function rowOf(
  { name, colour, score, own, won, remark, numbers }: Rank,
  columns: string[],
): HTMLElement {
  const texts = new Map(numbers);
  return h(
    "tr",
    { class: own && "own" },
    h(
      "td",
      {},
      h(
        "div",
        {},
        swatch(colour),
        h("bdi", {}, name),
        won && h("span", { class: "won", title: "Won" }, "★"),
        h("small", {}, remark),
      ),
    ),
    ...columns.map((label) => h("td", {}, texts.get(label))),
    h("td", {}, String(score)),
  );
}

/** The leaders and one's own players, by team, with a button for the rest. */
export class Scoreboard {
  readonly element = h("table", { class: "scoreboard", "aria-label": "Scores" });

  private readonly slot = new Slot(this.element);
  private most = rowsAtFirst;
  private read?: Scene["players"];
  private again?: () => void;

  show(scene: Scene, ownSeats: number[] = []): void {
    if (scene.players === this.read) return;
    this.read = scene.players;
    this.again = () => this.build(ranksIn(scene, ownSeats, this.most), scene.players.length);
    this.again();
  }

  showFinal(ranks: Rank[]): void {
    this.again = () =>
      this.build(
        ranks.filter(({ own }, place) => own || place < this.most),
        ranks.length,
      );
    this.again();
  }

  private build(ranks: Rank[], total: number): void {
    const more = (): void => {
      this.most *= 10;
      this.again?.();
    };
    this.slot.show({ ranks, total }, (): Child[] => {
      const columns = ranks[0]?.numbers.map(([label]) => label) ?? [];
      const teams = [...new Set(ranks.map(({ team }) => team))];
      const others = total - ranks.length;
      return [
        h(
          "thead",
          {},
          h("tr", {}, ...["Player", ...columns, "Score"].map((name) => h("th", {}, name))),
        ),
        ...teams.map((team) =>
          h(
            "tbody",
            { "aria-label": team },
            team && h("tr", { class: "team" }, h("th", { colspan: columns.length + 2 }, team)),
            ...ranks.filter((rank) => rank.team === team).map((rank) => rowOf(rank, columns)),
          ),
        ),
        total === 0 && h("caption", {}, "No players yet"),
        others > 0 &&
          h(
            "caption",
            {},
            button({ class: "link", id: "more scores" }, more, `Show ${others} more`),
          ),
      ];
    });
  }
}
