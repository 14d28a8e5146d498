// The page's only way to make elements. Strings become text nodes, so no name is ever markup.

export type Child = Node | string | false | undefined;
type Attributes = Record<string, string | number | boolean | undefined>;

function present(children: Child[]): (Node | string)[] {
  return children.filter((child) => child !== false && child !== undefined);
}

/** An attribute that is false or undefined is left out. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false && value !== undefined) element.setAttribute(name, String(value));
  }
  element.append(...present(children));
  return element;
}

export function button(
  attributes: Attributes,
  onClick: () => void,
  ...children: Child[]
): HTMLButtonElement {
  const element = h("button", { type: "button", ...attributes }, ...children);
  element.addEventListener("click", onClick);
  return element;
}

export function setText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

export function cssColour(colour: number): string {
  return "#" + colour.toString(16).padStart(6, "0");
}

export function swatch(colour: number): HTMLElement {
  const element = h("span", { class: "swatch" });
  element.style.background = cssColour(colour);
  return element;
}

/** "1:05" for 65 seconds. */
export function clock(seconds: number): string {
  const whole = Math.max(0, Math.floor(seconds));
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

/** An element whose children are rebuilt only when the data behind them changes. */
export class Slot {
  private key?: string;

  constructor(readonly element: HTMLElement) {}

  show<Data>(data: Data, build: (data: Data) => Child[]): void {
    const key = JSON.stringify(data);
    if (key === this.key) return;
    this.key = key;
    // A keyboard user keeps their place if the control that had the focus is built again.
    const focused = this.element.querySelector(":focus")?.id;
    this.element.replaceChildren(...present(build(data)));
    if (focused) document.getElementById(focused)?.focus();
  }
}
