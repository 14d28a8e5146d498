// The list of a folder's replays.

import { button, clock, h } from "../ui/dom";
import { icon } from "../ui/icons";
import type { ViewServer } from "./server";

const pageLength = 200;

interface Listed {
  name: string;
  status: string;
  headline: string;
  game: string;
  tickRate: number;
  ticks: number;
  playerCount: number;
  hasScores: boolean;
  result: { finished: boolean; winners: string[]; standings: { name: string; score: number }[] };
}

/** With none, to the list. */
export function linkToFile(name?: string): string {
  const parameters = new URLSearchParams(location.search);
  if (name === undefined) parameters.delete("file");
  else parameters.set("file", name);
  return `?${parameters.toString()}`;
}

export function verdictChip(status: string): HTMLElement {
  return h(
    "span",
    { class: "verdict chip", "data-status": status },
    status === "ok" ? "verified" : status,
  );
}

function card({
  name,
  status,
  headline,
  game,
  ticks,
  tickRate,
  playerCount,
  hasScores,
  result,
}: Listed): HTMLElement {
  const { finished, winners, standings } = result;
  const outcome =
    winners.length > 0
      ? `Won by ${winners.join(", ")}`
      : finished
        ? "Nobody won"
        : "Not played to the end";
  const others = playerCount - standings.length;
  return h(
    "article",
    { class: "card", "aria-label": name },
    h(
      "div",
      {},
      h("h3", {}, h("a", { href: linkToFile(name) }, h("bdi", {}, name)), verdictChip(status)),
      status !== "ok" && h("p", { class: "headline" }, headline),
      game &&
        h(
          "p",
          { class: "facts muted" },
          h("span", {}, game),
          h("span", {}, clock(ticks / tickRate)),
          h("bdi", {}, outcome),
        ),
      h(
        "p",
        { class: "names" },
        ...standings.map((player) =>
          h(
            "span",
            { class: "chip" },
            h("bdi", {}, player.name),
            hasScores && h("small", {}, ` ${player.score}`),
          ),
        ),
        others > 0 && h("span", { class: "muted" }, `and ${others} more`),
      ),
    ),
  );
}

export async function folderScreen(server: ViewServer): Promise<HTMLElement> {
  const { title, replays } = await server.json<{ title: string; replays: Listed[] }>("list");
  document.title = `${title} · Reprise`;
  const words = h("input", { type: "search", placeholder: "A file, a player or a verdict" });
  const list = h("div", { class: "matches" });
  const show = (most: number): void => {
    const wanted = words.value.toLowerCase().split(/\s+/);
    const found = replays.filter(({ name, status, headline, game, result }) => {
      const all = [
        name,
        status === "ok" ? "verified ok" : status,
        headline,
        game,
        ...result.standings.map((player) => player.name),
      ]
        .join(" ")
        .toLowerCase();
      return wanted.every((word) => all.includes(word));
    });
    list.replaceChildren(...found.slice(0, most).map(card));
    if (found.length > most)
      list.append(button({}, () => show(2 * most), `Show more of the ${found.length}`));
    if (found.length === 0) list.append(h("p", { class: "empty muted" }, "No replay fits that."));
  };
  words.addEventListener("input", () => show(pageLength));
  show(pageLength);
  const failures = replays.filter(({ status }) => status !== "ok").length;
  return h(
    "main",
    { class: "screen lobby folder" },
    h(
      "div",
      {},
      h("header", {}, icon("logo"), h("h1", {}, "Replays"), h("bdi", { class: "muted" }, title)),
      h("div", { class: "fields" }, h("label", {}, "Search", words)),
      h(
        "h2",
        {},
        failures > 0
          ? `${failures} of ${replays.length} did not verify`
          : `All ${replays.length} verified`,
      ),
      list,
    ),
  );
}
