import { type Child, h } from "./dom";

export interface Message {
  title: string;
  detail?: string;
  /** Whether the page is still working on it. */
  busy?: boolean;
  body?: Child;
  actions?: Child[];
}

/** A card over the screen that says why there is nothing to play or watch. */
export class Notice {
  readonly element = h("div", { class: "notice", role: "alert", hidden: true });

  /** What had the focus before the card took it. */
  interrupted: Element | null = null;

  private waitingFor?: string;

  show({ title, detail, busy, body, actions = [] }: Message): void {
    const waitingFor = busy ? [title, detail].join() : undefined;
    if (waitingFor && waitingFor === this.waitingFor) return;
    this.waitingFor = waitingFor;
    for (const dialog of document.querySelectorAll("dialog")) dialog.close();
    this.element.replaceChildren(
      h(
        "div",
        { class: "card" },
        busy && h("div", { class: "spinner" }),
        h("h2", {}, title),
        // One that starts with a quoted name keeps its case.
        detail && h("p", { class: /^\w/.test(detail) ? "muted sentence" : "muted" }, detail),
        body,
        actions.length > 0 && h("div", { class: "actions" }, ...actions),
      ),
    );
    if (this.element.hidden) this.interrupted = document.activeElement;
    this.element.hidden = false;
    // The card takes the focus, and not a button, which a key still held from play would press.
    this.element.tabIndex = -1;
    (this.element.querySelector<HTMLElement>("[autofocus]") ?? this.element).focus();
  }

  hide(): void {
    this.element.hidden = true;
    this.waitingFor = undefined;
  }
}
