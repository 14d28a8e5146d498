import type { Field } from "@reprise/client";
import { engineTables } from "../state/readings";
import type { Scene } from "../state/scene";
import type { Row } from "../state/world";
import { button, h, setText, Slot } from "../ui/dom";
import type { Difference, Divergence, Owner } from "./messages";
import { idOf, labelOf, ownerOf, ownersIn, theMatch } from "./owners";

/** The rest can be reached by a click on the picture, or by a link. */
const mostListed = 500;

/** A component with more lines than this starts folded. */
const mostLinesOpen = 12;

/** Where a thing is comes first, then the game's own components, then the engine's. */
function rank({ component: { name } }: Row): number {
  return name === "Transform" ? 0 : engineTables.has(name) ? 2 : 1;
}

/** A row's leaves in use, with the axes of a vector together on one line. */
function linesOf(row: Row): Map<string, Field[]> {
  const lines = new Map<string, Field[]>();
  for (const leaf of row.component.fields) {
    const label = leaf.path.replace(/\.[xyz]$/, "");
    if (row.text(leaf.path) !== undefined) lines.set(label, [...(lines.get(label) ?? []), leaf]);
  }
  return lines;
}

/** Every field of one owner. Its elements stay in place while values change, so it can be used during play. */
export class Inspector {
  readonly element: HTMLElement;
  owner = theMatch;

  private readonly menu = h("select", { "aria-label": "Inspect" });
  private readonly options = new Slot(this.menu);
  private readonly body = new Slot(h("div", { class: "components" }));
  private readonly folded = new Map<string, boolean>();
  private cells: { element: HTMLElement; table: string; leaf: Field }[] = [];
  private scene?: Scene;

  constructor() {
    this.element = h("div", { class: "inspector" }, this.menu, this.body.element);
    this.menu.addEventListener("change", () => (this.owner = ownerOf(this.menu.value) ?? theMatch));
  }

  /** Marks the differing fields, from the tick that diverges to the one that they are known for. */
  show(scene: Scene, divergence?: Divergence): void {
    this.scene = scene;
    const { owner } = this;
    const id = idOf(owner);
    const listed = ownersIn(scene, mostListed);
    if (!listed.some((other) => idOf(other) === id)) listed.push(owner);
    this.options.show(
      listed.map((other) => [idOf(other), labelOf(scene, other)]),
      (all) => all.map(([value, label]) => h("option", { value }, label)),
    );
    if (this.menu.value !== id) this.menu.value = id;

    const rows = scene.world.rowsOf(owner.scope, owner.key).sort((a, b) => rank(a) - rank(b));
    const { tick } = scene.world;
    const { tick: from = 0, fieldsTick = -1, fields = [] } = divergence ?? {};
    const own =
      tick >= from && tick <= fieldsTick ? fields.filter((field) => idOf(field) === id) : [];
    const knownAt = own.length > 0 && tick < fieldsTick ? fieldsTick : undefined;
    const shape = rows.map((row) => [row.component.name, ...linesOf(row).keys()]);
    this.body.show([id, shape, own, knownAt], () => {
      this.cells = [];
      if (rows.length === 0) return [h("p", { class: "muted" }, "It does not exist on this tick.")];
      return rows.map((row) =>
        this.component(
          row,
          own.filter(({ component }) => component === row.component.name),
          knownAt,
        ),
      );
    });
    for (const { element, table, leaf } of this.cells) {
      const text = scene.world.row(table, owner.key)?.text(leaf.path) ?? "";
      const isHandle = leaf.kind === "entity" || leaf.kind === "timer";
      setText(element, isHandle && text === "0" ? "none" : text);
      element.toggleAttribute("disabled", isHandle && text === "0");
    }
  }

  private component(row: Row, differences: Difference[], knownAt?: number): HTMLElement {
    const { name } = row.component;
    const lines = linesOf(row);
    const folded =
      differences.length === 0 && (this.folded.get(name) ?? lines.size > mostLinesOpen);
    const summary = h(
      "summary",
      { id: `component ${name}`, class: differences.length > 0 && "differs" },
      name,
    );
    const details = h(
      "details",
      { open: !folded },
      summary,
      h(
        "dl",
        {},
        ...[...lines].flatMap(([label, leaves]) => {
          const found = leaves.map(({ path }) => differences.find(({ field }) => field === path));
          const recorded = leaves.map(
            (leaf, index) => found[index]?.expected ?? row.text(leaf.path),
          );
          const remark = knownAt ? `differs by tick ${knownAt}` : `recorded ${recorded.join("  ")}`;
          return [
            h("dt", {}, label),
            h(
              "dd",
              {},
              ...leaves.map((leaf, index) => this.cell(name, leaf, found[index] !== undefined)),
              found.some(Boolean) && h("small", {}, remark),
            ),
          ];
        }),
      ),
    );
    summary.addEventListener("click", () => this.folded.set(name, details.open));
    return details;
  }

  private cell(table: string, leaf: Field, differs: boolean): HTMLElement {
    const attributes = { "data-field": `${table}.${leaf.path}`, class: differs && "differs" };
    const { kind, path } = leaf;
    const element =
      kind === "entity" || kind === "timer"
        ? button(attributes, () => this.follow(kind, table, path))
        : h("span", attributes);
    this.cells.push({ element, table, leaf });
    return element;
  }

  private follow(scope: Owner["scope"], table: string, path: string): void {
    this.owner = { scope, key: this.scene?.world.row(table, this.owner.key)?.number(path) ?? 0 };
  }
}
