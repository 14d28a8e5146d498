import { sentence } from "../state/readings";
import { button, type Child, clock, form, h, setText, Slot, textField } from "../ui/dom";
import { icon } from "../ui/icons";
import { ownSeatsIn } from "./held_seats";
import { fetchListing, type Listed, type Listing } from "./listing";
import { playerName, token } from "./memory";
import { linkTo, mostLocalSeats, mostNameBytes } from "./route";
import { tokenForm } from "./tokens";

const refreshMilliseconds = 1500;
const mostNamesShown = 6;

function emptyState(title: string, detail: string, body?: Child): HTMLElement {
  return h("div", { class: "empty" }, h("h3", {}, title), h("p", { class: "muted" }, detail), body);
}

/** The live matches, and a form to play in any or in a new one. */
export class Lobby {
  readonly element: HTMLElement;

  private readonly name = textField(
    { placeholder: "Player", autocomplete: "nickname" },
    mostNameBytes,
  );
  private readonly match = textField({ placeholder: "Any with room" }, mostNameBytes);
  private readonly start = h("button", { class: "primary" }, "Play");
  private readonly seats = h(
    "select",
    {},
    ...Array.from({ length: mostLocalSeats }, (_, index) =>
      h("option", { value: index + 1 }, index === 0 ? "1 player" : `${index + 1}, split screen`),
    ),
  );
  private readonly list = new Slot(h("div", { class: "matches" }));
  private refreshTimer?: number;

  /** `reopen` shows afresh whatever the address names. */
  constructor(
    private readonly signal: AbortSignal,
    private readonly reopen: () => void,
  ) {
    document.title = "Reprise";
    this.name.value = playerName.get();
    this.name.addEventListener("input", () => playerName.set(this.name.value.trim()));
    const fields = form(
      { class: "fields card" },
      () => this.play(this.match.value.trim()),
      h("label", {}, "Your name", this.name),
      h("label", {}, "Match", this.match),
      h("label", {}, "On this screen", this.seats),
      this.start,
    );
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
        fields,
        h("h2", {}, "Live matches"),
        this.list.element,
      ),
    );
    void this.refresh();
  }

  private play(match: string, quick = false, seats = Number(this.seats.value)): void {
    playerName.set(this.name.value.trim() || "Player");
    location.hash = linkTo({ match, seats, quick });
  }

  private async refresh(): Promise<void> {
    const listing = await fetchListing(token.get(), this.signal);
    if (this.signal.aborted) return;
    this.show(listing);
    clearTimeout(this.refreshTimer);
    this.refreshTimer = window.setTimeout(() => void this.refresh(), refreshMilliseconds);
  }

  private show(listing: Listing | "locked" | "unreachable"): void {
    const canStart = typeof listing === "string" || (listing.players_create && !listing.draining);
    const hasRoom =
      typeof listing === "object" &&
      !listing.draining &&
      listing.matches.some(({ free_seats }) => free_seats > 0);
    this.start.disabled = !canStart && !hasRoom;
    this.match.parentElement?.toggleAttribute("hidden", !canStart);
    if (listing === "unreachable") {
      this.list.show(listing, () => [
        emptyState("The server is not answering", "This page will keep trying."),
      ]);
    } else if (listing === "locked") {
      const detail = token.get() ? "That token is wrong, or has expired." : "Ask its host for one.";
      this.list.show(detail, () => [
        emptyState("This server needs a token", detail, tokenForm(this.reopen)),
      ]);
    } else if (listing.matches.length === 0) {
      const detail = canStart
        ? "Press Play to start a match."
        : "Only the host can start a match here.";
      this.list.show(detail, () => [emptyState("Nobody is playing yet", detail)]);
    } else {
      // The clocks are set apart, so that a running one does not rebuild a button under the pointer.
      this.list.show(
        listing.matches.map((match) => ({ ...match, ticks: 0 })),
        (all) => all.map((match) => this.card(match)),
      );
      const clocks = this.list.element.querySelectorAll("time");
      listing.matches.forEach(({ ticks, tick_rate }, index) =>
        setText(clocks.item(index), clock(ticks / tick_rate)),
      );
    }
  }

  private card({
    name,
    game,
    paused,
    waiting,
    by_name_only,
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
    const state = paused ? "paused" : waiting ? "waiting" : "playing";
    const held = ownSeatsIn(name);
    const quick = !by_name_only;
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
          { class: "button", id: `watch ${name}`, href: linkTo({ match: name, seats: 0, quick }) },
          "Spectate",
        ),
        button(
          { class: "primary", id: `play ${name}`, disabled: !open && !held },
          () => this.play(name, quick, held?.claims.length),
          held ? "Return" : open ? "Join" : "Full",
        ),
      ),
    );
  }
}
