// What to tell someone whom the server has turned away.

import { Farewell } from "@schema/farewell";
import { token } from "../net/memory";
import { h } from "../ui/dom";

const titles: Partial<Record<Farewell, string>> = {
  [Farewell.shutting_down]: "The server has stopped",
  [Farewell.kicked]: "You were removed from the match",
  [Farewell.replaced]: "Your seat is in use in another window",
  [Farewell.bad_token]: "No entry",
  [Farewell.bad_name]: "That name cannot be used",
  [Farewell.no_such_match]: "There is no such match",
  [Farewell.match_full]: "The match is full",
  [Farewell.seat_lost]: "Your seat was given up",
  [Farewell.server_full]: "The server is full",
  [Farewell.game_error]: "The game has failed",
};

export function titleOf(code: Farewell | undefined, wasJoined: boolean): string {
  if (code === undefined) return wasJoined ? "Disconnected" : "Cannot connect";
  return titles[code] ?? (wasJoined ? "Disconnected" : "Refused");
}

/** Asks for a join token, and calls `entered` once it is remembered. */
export function tokenForm(entered: () => void): HTMLElement {
  const field = h("input", { type: "password", autocomplete: "off", required: true });
  const form = h(
    "form",
    { class: "fields" },
    h("label", {}, "Token", field),
    h("button", { class: "primary" }, "Use token"),
  );
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    token.set(field.value.trim());
    entered();
  });
  return form;
}
