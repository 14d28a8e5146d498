import type { ChatLine } from "@reprise/client";
import { form, h, textField } from "../ui/dom";
import { chatLine } from "./feed";

const mostLines = 200;
const mostBytes = 512;

/** All that has been said, and a way for a player to say more. */
export class ChatPanel {
  readonly element: HTMLElement;

  private readonly lines = h("div", { class: "lines", role: "log", "aria-label": "Chat" });
  private readonly text = textField(
    {
      "aria-label": "Message",
      placeholder: "Say something",
      enterkeyhint: "send",
      autofocus: true,
    },
    mostBytes,
  );
  private readonly to = h(
    "select",
    { "aria-label": "To", hidden: true },
    h("option", { value: "all" }, "All"),
    h("option", { value: "team" }, "Team"),
  );

  /** `say` may get an empty line. A spectator has none. */
  constructor(say?: (text: string, to: "all" | "team") => void) {
    const send = (): void => {
      say?.(this.text.value.trim(), this.to.value === "team" ? "team" : "all");
      this.text.value = "";
    };
    this.element = h(
      "div",
      { class: "chat" },
      this.lines,
      say
        ? form({ class: "row" }, send, this.to, this.text, h("button", {}, "Send"))
        : h("p", { class: "muted" }, "Spectators can only listen."),
    );
  }

  set hasTeams(teams: boolean) {
    this.to.hidden = !teams;
  }

  hear(line: ChatLine): void {
    // The newest comes first and is laid out last, which keeps the list scrolled to it.
    this.lines.prepend(h("p", {}, ...chatLine(line)));
    if (this.lines.children.length > mostLines) this.lines.lastChild?.remove();
  }
}
