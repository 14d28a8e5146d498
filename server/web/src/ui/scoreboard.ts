import { readingsOf } from "../state/readings";
import type { Player, Scene } from "../state/scene";
import { type Child, h, Slot, swatch } from "./dom";

const mostRows = 10;
const mostGameColumns = 3;

/** Winners first, forfeits last, then by score, as in a match's result. */
function ranked(players: Player[]): Player[] {
  const tier = ({ won, forfeited }: Player): number => (forfeited ? 2 : won ? 0 : 1);
  return [...players].sort((a, b) => tier(a) - tier(b) || b.score - a.score || a.index - b.index);
}

function remark(player: Player, own: boolean): string {
  if (player.forfeited) return "forfeited";
  if (player.away) return "away";
  return own ? "you" : player.seat === undefined ? "AI" : "";
}

/** "Ada wins", or "Match over" when no one did. */
export function verdict({ players }: Scene): string {
  const winners = players.filter(({ won }) => won).map(({ name }) => name);
  if (winners.length === 0) return "Match over";
  const names = winners.length > 3 ? `${winners.length} players` : winners.join(" and ");
  return `${names} ${winners.length > 1 ? "win" : "wins"}`;
}

/** The leaders and one's own players, with the game's public numbers beside the score. */
export class Scoreboard {
  readonly element = h("table", { class: "scoreboard", "aria-label": "Scores" });

  private readonly slot = new Slot(this.element);

  show({ players, world }: Scene, ownSeats: number[] = []): void {
    const rows = ranked(players).flatMap((player, place) => {
      const own = player.seat !== undefined && ownSeats.includes(player.seat);
      if (place >= mostRows && !own) return [];
      const numbers = readingsOf(world, "entity", player.controller)
        .filter(({ isPublic, form }) => isPublic && form !== "flag")
        .slice(0, mostGameColumns);
      const { name, colour, score } = player;
      return { name, colour, score, own, numbers, remark: remark(player, own) };
    });
    const others = players.length - rows.length;

    this.slot.show({ rows, others }, (): Child[] => {
      const columns = rows[0]?.numbers.map(({ label }) => label) ?? [];
      const footer = rows.length === 0 ? "No players yet" : others > 0 && `and ${others} more`;
      return [
        h(
          "thead",
          {},
          h("tr", {}, ...["Player", ...columns, "Score"].map((name) => h("th", {}, name))),
        ),
        h(
          "tbody",
          {},
          ...rows.map((row) =>
            h(
              "tr",
              { class: row.own && "own" },
              h(
                "td",
                {},
                h(
                  "div",
                  {},
                  swatch(row.colour),
                  h("bdi", {}, row.name),
                  h("small", {}, row.remark),
                ),
              ),
              ...columns.map((name) =>
                h("td", {}, row.numbers.find(({ label }) => label === name)?.text),
              ),
              h("td", {}, String(row.score)),
            ),
          ),
        ),
        footer && h("caption", {}, footer),
      ];
    });
  }
}
