// What to tell someone whom the server has turned away.

import { h } from "../ui/dom";
import { token } from "./memory";

const titles: Record<string, string | undefined> = {
  shutting_down: "The server has stopped",
  kicked: "You were removed from the match",
  replaced: "Your seat is in use in another window",
  bad_token: "No entry",
  bad_name: "That name cannot be used",
  no_such_match: "There is no such match",
  match_full: "The match is full",
  seat_lost: "Your seat was given up",
  server_full: "The server is full",
  game_error: "The game has failed",
};

export function titleOf(farewell: string, wasJoined: boolean): string {
  if (farewell === "") return wasJoined ? "Disconnected" : "Cannot connect";
  return titles[farewell] ?? (wasJoined ? "Disconnected" : "Refused");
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
