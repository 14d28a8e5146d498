import { button, type Child, h } from "./dom";

/** Panels of which one shows at a time. The arrow keys move between them. */
export class Tabs {
  readonly element: HTMLElement;
  chosen = "";

  private readonly tabs: { name: string; tab: HTMLElement; panel: HTMLElement }[];

  constructor(panels: Record<string, Child[]>) {
    this.tabs = Object.entries(panels).map(([name, children]) => ({
      name,
      tab: button({ role: "tab" }, () => this.choose(name), name),
      panel: h("div", { role: "tabpanel", "aria-label": name }, ...children),
    }));
    const list = h("div", { role: "tablist" }, ...this.tabs.map(({ tab }) => tab));
    list.addEventListener("keydown", (event) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      const current = this.tabs.findIndex(({ panel }) => !panel.hidden);
      const next = step && this.tabs.at((current + step) % this.tabs.length);
      if (!next) return;
      event.preventDefault();
      this.choose(next.name);
      next.tab.focus();
    });
    this.element = h("aside", { class: "tabs" }, list, ...this.tabs.map(({ panel }) => panel));
    this.choose("");
  }

  /** An unknown name is the first. */
  choose(wanted: string): void {
    const chosen = (this.tabs.find(({ name }) => name === wanted) ?? this.tabs[0])?.name ?? "";
    this.chosen = chosen;
    for (const { name, tab, panel } of this.tabs) {
      panel.hidden = name !== chosen;
      tab.tabIndex = name === chosen ? 0 : -1;
      tab.setAttribute("aria-selected", String(name === chosen));
    }
  }
}
