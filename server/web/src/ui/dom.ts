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

export type Choice = [value: string, label: string];

export function options(choices: Choice[]): HTMLElement[] {
  return choices.map(([value, label]) => h("option", { value }, label));
}

export function menu(
  label: string,
  choices: Choice[],
  onChange: (value: string) => void,
): HTMLSelectElement {
  const element = h("select", { "aria-label": label }, ...options(choices));
  element.addEventListener("change", () => onChange(element.value));
  return element;
}

export function form(
  attributes: Attributes,
  onSubmit: () => void,
  ...children: Child[]
): HTMLFormElement {
  const element = h("form", attributes, ...children);
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    onSubmit();
  });
  return element;
}

/** A text field that holds so many bytes of UTF-8, which is how the server counts. */
export function textField(attributes: Attributes, mostBytes: number): HTMLInputElement {
  const element = h("input", { autocomplete: "off", ...attributes });
  element.addEventListener("input", () => {
    const kept = withinBytes(element.value.replace(/\p{Cc}/gu, " "), mostBytes);
    if (kept !== element.value) element.value = kept;
  });
  return element;
}

export function withinBytes(text: string, most: number): string {
  return text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(most)).read);
}

/** After a click on a control, gives the keys back to `surface`. A keyboard user keeps their place. */
export function keepKeysOn(surface: HTMLElement, within: HTMLElement): void {
  let pointed = false;
  within.addEventListener("pointerdown", () => (pointed = true), true);
  within.addEventListener("keydown", () => (pointed = false), true);
  const giveBack = (): void => {
    const holder = document.activeElement;
    if (pointed && !holder?.closest("dialog, form, .notice, [type=search], [type=number]"))
      surface.focus();
  };
  within.addEventListener("change", giveBack);
  within.addEventListener("click", ({ target }) => {
    if (!(target instanceof Element && target.closest("select, label"))) giveBack();
  });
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
