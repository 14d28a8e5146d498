import { sentence } from "../state/readings";
import { button, type Child, clock, h, setText, Slot } from "../ui/dom";
import { icon } from "../ui/icons";
import { tokenForm } from "./farewell";
import { playerName, token } from "./memory";
import { linkTo, mostLocalSeats, mostNameBytes } from "./route";

const refreshMilliseconds = 1500;
const mostNamesShown = 6;

/** An entry of GET /api/matches. */
interface Listed {
  name: string;
  game: string;
  paused: boolean;
  ticks: number;
  tick_rate: number;
  seats: number;
  free_seats: number;
  players: { name: string }[];
  spectators: number;
}

type Listing = Listed[] | "locked" | "unreachable";

async function fetchListing(signal: AbortSignal): Promise<Listing> {
  try {
    const secret = encodeURI(token.get());
    const headers = secret ? { Authorization: `Bearer ${secret}` } : undefined;
    const response = await fetch("api/matches", { headers, signal, cache: "no-store" });
    if (response.status === 401 || response.status === 403) return "locked";
    return response.ok ? ((await response.json()) as { matches: Listed[] }).matches : "unreachable";
  } catch {
    return "unreachable";
  }
}

function emptyState(title: string, detail: string, body?: Child): HTMLElement {
  return h("div", { class: "empty" }, h("h3", {}, title), h("p", { class: "muted" }, detail), body);
}

/** The live matches, and a form to play in any or in a new one. */
export class Lobby {
  readonly element: HTMLElement;

  private readonly name = h("input", {
    maxlength: mostNameBytes,
    placeholder: "Player",
    autocomplete: "nickname",
  });
  private readonly match = h("input", {
    maxlength: mostNameBytes,
    placeholder: "Any with room",
    autocomplete: "off",
  });
  private readonly seats = h(
    "select",
    {},
    ...Array.from({ length: mostLocalSeats }, (_, index) =>
      h("option", { value: index + 1 }, index === 0 ? "1 player" : `${index + 1}, split screen`),
    ),
  );
  private readonly list = new Slot(h("div", { class: "matches" }));
  private refreshTimer?: number;

  constructor(private readonly signal: AbortSignal) {
    document.title = "Reprise";
    this.name.value = playerName.get();
    this.name.addEventListener("input", () => playerName.set(this.name.value.trim()));
    const form = h(
      "form",
      { class: "fields card" },
      h("label", {}, "Your name", this.name),
      h("label", {}, "Match", this.match),
      h("label", {}, "On this screen", this.seats),
      h("button", { class: "primary" }, "Play"),
    );
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.play(this.match.value.trim());
    });
    this.element = h(
      "main",
      { class: "screen lobby" },
      h(
        "div",
        {},
        h(
          "header",
          {},
          icon("logo"),
          h("h1", {}, "Reprise"),
          h("span", { class: "muted" }, location.host),
        ),
        form,
        h("h2", {}, "Live matches"),
        this.list.element,
      ),
    );
    void this.refresh();
  }

  private play(match: string): void {
    location.hash = linkTo({ match, seats: Number(this.seats.value) });
  }

  private async refresh(): Promise<void> {
    const listing = await fetchListing(this.signal);
    if (this.signal.aborted) return;
    this.show(listing);
    clearTimeout(this.refreshTimer);
    this.refreshTimer = window.setTimeout(() => void this.refresh(), refreshMilliseconds);
  }

  private show(listing: Listing): void {
    if (listing === "unreachable") {
      this.list.show(listing, () => [
        emptyState("The server is not answering", "This page will keep trying."),
      ]);
    } else if (listing === "locked") {
      const detail = token.get() ? "That token is wrong, or has expired." : "Ask its host for one.";
      this.list.show(detail, () => [
        emptyState(
          "This server needs a token",
          detail,
          tokenForm(() => void this.refresh()),
        ),
      ]);
    } else if (listing.length === 0) {
      this.list.show(listing, () => [
        emptyState("Nobody is playing yet", "Press Play to start a match."),
      ]);
    } else {
      // The clocks are set apart, so that a running one does not rebuild a button under the pointer.
      this.list.show(
        listing.map((match) => ({ ...match, ticks: 0 })),
        (all) => all.map((match) => this.card(match)),
      );
      const clocks = this.list.element.querySelectorAll("time");
      listing.forEach(({ ticks, tick_rate }, index) =>
        setText(clocks.item(index), clock(ticks / tick_rate)),
      );
    }
  }

  private card({
    name,
    game,
    paused,
    seats,
    free_seats,
    players,
    spectators,
  }: Listed): HTMLElement {
    const names = players
      .slice(0, mostNamesShown)
      .map((player) => h("bdi", { class: "chip" }, player.name));
    const others = players.length - names.length;
    const open = free_seats > 0;
    const state = paused ? "paused" : "playing";
    return h(
      "article",
      { class: "card", "aria-label": name },
      h(
        "div",
        {},
        h("h3", {}, h("bdi", {}, name), h("small", {}, game)),
        h(
          "p",
          { class: "facts muted" },
          h("span", { class: "phase", "data-phase": state }, sentence(state)),
          h("time", {}),
          h("span", {}, `${players.length} of ${seats} seats`),
          spectators > 0 && h("span", {}, `${spectators} watching`),
        ),
        h(
          "p",
          { class: "names" },
          ...names,
          others > 0 && h("span", { class: "muted" }, `and ${others} more`),
        ),
      ),
      h(
        "div",
        { class: "actions" },
        h(
          "a",
          { class: "button", id: `watch ${name}`, href: linkTo({ match: name, seats: 0 }) },
          "Spectate",
        ),
        button(
          { class: "primary", id: `play ${name}`, disabled: !open },
          () => this.play(name),
          open ? "Join" : "Full",
        ),
      ),
    );
  }
}
