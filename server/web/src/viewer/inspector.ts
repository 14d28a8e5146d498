import type { Leaf } from "../state/description";
import type { Row } from "../state/row";
import type { Scene } from "../state/scene";
import { button, h, setText, Slot } from "../ui/dom";
import type { Difference, Owner } from "./messages";
import { idOf, labelOf, ownerOf, ownersIn, theMatch } from "./owners";

/** The rest can be reached by a click on the picture, or by a link. */
const mostListed = 500;

/** A component with more lines than this starts folded. */
const mostLinesOpen = 12;

/** A row's leaves in use, with the axes of a vector together on one line. */
function linesOf(row: Row): Map<string, Leaf[]> {
  const lines = new Map<string, Leaf[]>();
  for (const leaf of row.layout.leaves.values()) {
    const label = leaf.path.replace(/\.[xyz]$/, "");
    if (row.holds(leaf)) lines.set(label, [...(lines.get(label) ?? []), leaf]);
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
  private cells: { element: HTMLElement; table: string; leaf: Leaf }[] = [];
  private scene?: Scene;

  constructor() {
    this.element = h("div", { class: "inspector" }, this.menu, this.body.element);
    this.menu.addEventListener("change", () => (this.owner = ownerOf(this.menu.value) ?? theMatch));
  }

  /** Marks the fields in `differences`, with their recorded values if those are `ofThisTick`. */
  show(scene: Scene, differences: Difference[], ofThisTick: boolean): void {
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

    const rows = scene.world.rowsOf(owner.scope, owner.key);
    const own = differences.filter((difference) => idOf(difference) === id);
    const shape = rows.map((row) => [row.layout.name, ...linesOf(row).keys()]);
    this.body.show([id, shape, own, own.length > 0 && ofThisTick], () => {
      this.cells = [];
      if (rows.length === 0) return [h("p", { class: "muted" }, "It does not exist on this tick.")];
      return rows.map((row) =>
        this.component(
          row,
          own.filter(({ component }) => component === row.layout.name),
          ofThisTick,
        ),
      );
    });
    for (const { element, table, leaf } of this.cells) {
      const text = scene.world.row(table, owner.key)?.format(leaf) ?? "";
      const isHandle = leaf.kind === "entity" || leaf.kind === "timer";
      setText(element, isHandle && text === "0" ? "none" : text);
      element.toggleAttribute("disabled", isHandle && text === "0");
    }
  }

  private component(row: Row, differences: Difference[], ofThisTick: boolean): HTMLElement {
    const { name } = row.layout;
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
          const recorded = leaves.map((leaf, index) => found[index]?.expected ?? row.format(leaf));
          return [
            h("dt", {}, label),
            h(
              "dd",
              {},
              ...leaves.map((leaf, index) => this.cell(name, leaf, found[index] !== undefined)),
              ofThisTick &&
                found.some(Boolean) &&
                h("small", {}, `recorded ${recorded.join("  ")}`),
            ),
          ];
        }),
      ),
    );
    summary.addEventListener("click", () => this.folded.set(name, details.open));
    return details;
  }

  private cell(table: string, leaf: Leaf, differs: boolean): HTMLElement {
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
