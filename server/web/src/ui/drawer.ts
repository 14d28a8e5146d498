import { h, setText } from "./dom";
import { iconButton } from "./icons";

/** A panel over the side of a match, which shows one thing at a time. Esc closes it. */
export class Drawer {
  readonly element: HTMLElement;
  /** The title of what it shows, or empty. */
  shown = "";

  private readonly title = h("h2", {});
  private readonly body = h("div", {});

  constructor(private readonly closed: () => void) {
    this.element = h(
      "aside",
      { class: "drawer", hidden: true, tabindex: -1 },
      h(
        "header",
        {},
        this.title,
        iconButton("close", "Close", () => this.close()),
      ),
      this.body,
    );
    this.element.addEventListener("keydown", ({ key }) => key === "Escape" && this.close());
  }

  toggle(title: string, content: HTMLElement): void {
    if (this.shown === title) return this.close();
    this.shown = this.element.ariaLabel = title;
    setText(this.title, title);
    this.body.replaceChildren(content);
    this.element.hidden = false;
    (content.querySelector<HTMLElement>("[autofocus]") ?? this.element).focus();
  }

  close(): void {
    this.shown = "";
    this.element.hidden = true;
    this.closed();
  }
}
