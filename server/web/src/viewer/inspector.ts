import type { Field } from "@reprise/client";
import { engineTables } from "../state/readings";
import type { Scene } from "../state/scene";
import type { Component } from "../state/world";
import { button, type Choice, h, options, setText, Slot } from "../ui/dom";
import type { Divergence } from "./messages";
import { idOf, labelOf, ownerOf, ownersIn, theMatch } from "./owners";
import type { Moment } from "./reel";

/** The rest can be reached by a click on the picture, or by a link. */
const mostListed = 500;

/** A component with more lines than this starts folded. */
const mostLinesOpen = 12;

/** A trace leaves it out, since it is not hashed. */
const uncompared = "PositionHistory";

/** One leaf, or the axes of a vector. */
interface Line {
  label: string;
  leaves: Field[];
  values: (string | undefined)[];
  /** What it is held against, if that is known and differs. */
  expected?: (string | undefined)[];
}

interface Section {
  name: string;
  lines: Line[];
  differs: boolean;
}

/** Where a thing is comes first, then the game's own components, then the engine's. */
function rank({ name }: Component): number {
  return name === "Transform" ? 0 : engineTables.has(name) ? 2 : 1;
}

function linesOf(
  fields: Field[],
  value: (path: string) => string | undefined,
  expected: typeof value,
): Line[] {
  const groups = new Map<string, Field[]>();
  for (const leaf of fields.filter(({ path }) => (value(path) ?? expected(path)) !== undefined)) {
    const label = leaf.path.replace(/\.[xyz]$/, "");
    groups.set(label, [...(groups.get(label) ?? []), leaf]);
  }
  return [...groups].map(([label, leaves]) => {
    const [values, others] = [
      leaves.map(({ path }) => value(path)),
      leaves.map(({ path }) => expected(path)),
    ];
    return {
      label,
      leaves,
      values,
      expected: others.some((other, at) => other !== values[at]) ? others : undefined,
    };
  });
}

/** Every field of one owner. Its elements stay in place while values change, so it can be used during play. */
export class Inspector {
  readonly element: HTMLElement;
  owner = theMatch;

  private readonly menu = h("select", { "aria-label": "Inspect" });
  private readonly options = new Slot(this.menu);
  private readonly remark = h("p", { class: "muted" });
  private readonly body = new Slot(h("div", { class: "components" }));
  private readonly folded = new Map<string, boolean>();
  private cells = new Map<string, HTMLElement>();

  constructor(
    private readonly plot: (field: string) => void,
    private readonly divergence?: Divergence,
  ) {
    this.element = h("div", { class: "inspector" }, this.menu, this.remark, this.body.element);
    this.menu.addEventListener("change", () => (this.owner = ownerOf(this.menu.value) ?? theMatch));
  }

  /** Marks what differs from the `other` run. With a `seat`, only what that is sent shows. */
  show({ scene, still }: Moment, other?: Moment, seat?: number): void {
    this.listOwners(scene, other?.scene);
    const against = other?.still.stateTick === still.stateTick ? other : undefined;
    const { scope, key } = this.owner;
    const isOwn = scene.players.some(
      (player) => player.seat === seat && [player.pawn, player.controller].includes(key),
    );
    const isSent = ({ audience }: Field): boolean =>
      seat === undefined || audience === "everyone" || (audience === "owner" && isOwn);

    const rows = [scene, against?.scene].map((one) => one?.world.rowsOf(scope, key) ?? []);
    const components = new Map(
      rows
        .flat()
        .reverse()
        .map(({ component }) => [component.name, component]),
    );
    const sections = [...components.values()]
      .sort((a, b) => rank(a) - rank(b) || a.name.localeCompare(b.name))
      .map(({ name, fields }) => this.section(name, fields.filter(isSent), scene, against?.scene))
      .filter(({ lines }) => seat === undefined || lines.length > 0);

    const [here, there] = rows.map(({ length }) => length > 0);
    const absence =
      seat === undefined
        ? "It does not exist on this tick."
        : "That seat was not sent it on this tick.";
    const elsewhere =
      against &&
      here !== there &&
      `It exists ${there ? "only" : "here, but not"} in the run “${against.reel.facts.label}”.`;
    setText(this.remark, elsewhere || (here ? "Click a number to plot it." : absence));
    const shape = sections.map(({ name, lines, differs }) => [
      name,
      differs,
      lines.map(({ label }) => label),
    ]);
    this.body.show([idOf(this.owner), shape], () => {
      this.cells = new Map();
      return sections.map((section) => this.details(section));
    });
    for (const { name, lines } of sections)
      for (const line of lines) this.fill(name, line, against?.reel.facts.label ?? "recorded");
  }

  /** Brings the first field that differs into view. */
  reveal(): void {
    const [field, panel] = [
      this.element.querySelector("[data-field].differs"),
      this.element.parentElement,
    ];
    if (!field || !panel) return;
    // Only the panel scrolls: on a phone the whole screen could, and would lose the picture.
    panel.scrollTop +=
      field.getBoundingClientRect().top -
      panel.getBoundingClientRect().top -
      panel.clientHeight / 2;
  }

  private listOwners(scene: Scene, other?: Scene): void {
    const id = idOf(this.owner);
    const listed = ownersIn(scene, mostListed).map((owner): Choice => [
      idOf(owner),
      labelOf(scene, owner),
    ]);
    if (!listed.some(([value]) => value === id))
      listed.push([id, labelOf(other ?? scene, this.owner)]);
    this.options.show(listed, options);
    if (this.menu.value !== id) this.menu.value = id;
  }

  private section(name: string, fields: Field[], { world }: Scene, other?: Scene): Section {
    const { key } = this.owner;
    const theirs = other?.world.row(name, key);
    const shared = new Set(other?.world.components.get(name)?.fields.map(({ path }) => path));
    const own = world.row(name, key);
    const value = (path: string): string | undefined => own?.text(path);
    const listed = this.divergence?.fieldsTick === world.tick ? this.divergence.fields : [];
    const recorded = (path: string): string | undefined =>
      listed.find(
        (one) => idOf(one) === idOf(this.owner) && one.component === name && one.field === path,
      )?.expected ?? value(path);
    const lines = linesOf(fields, value, (path) =>
      name !== uncompared && shared.has(path) ? theirs?.text(path) : recorded(path),
    );
    return { name, lines, differs: lines.some(({ expected }) => expected) };
  }

  private details({ name, lines, differs }: Section): HTMLElement {
    const folded = !differs && (this.folded.get(name) ?? lines.length > mostLinesOpen);
    const summary = h("summary", { id: `component ${name}`, class: differs && "differs" }, name);
    const keep = (id: string, element: HTMLElement): HTMLElement =>
      this.cells.set(id, element).get(id) ?? element;
    const rows = lines.flatMap(({ label, leaves }) => [
      h("dt", {}, label),
      h(
        "dd",
        {},
        ...leaves.map((leaf) => keep(`${name}.${leaf.path}`, this.cell(leaf))),
        keep(`${name} ${label}`, h("small", {})),
      ),
    ]);
    const details = h("details", { open: !folded }, summary, h("dl", {}, ...rows));
    summary.addEventListener("click", () => this.folded.set(name, details.open));
    return details;
  }

  private cell({ component, path, kind }: Field): HTMLElement {
    const field = `${component}.${path}`;
    if (kind === "text" || kind === "name") return h("span", { "data-field": field });
    if (kind !== "entity" && kind !== "timer")
      return button({ "data-field": field, id: `plot ${field}`, title: `Plot ${field}` }, () =>
        this.plot(field),
      );
    const link = button(
      { "data-field": field, class: "link" },
      () => (this.owner = { scope: kind, key: Number(link.textContent) }),
    );
    return link;
  }

  private fill(name: string, { label, leaves, values, expected }: Line, otherRun: string): void {
    leaves.forEach(({ path, kind }, at) => {
      const cell = this.cells.get(`${name}.${path}`);
      if (!cell) return;
      const isHandle = kind === "entity" || kind === "timer";
      const isNone = isHandle && (values[at] ?? "0") === "0";
      setText(cell, values[at] === undefined ? "absent" : isNone ? "none" : values[at]);
      cell.toggleAttribute("disabled", isNone);
      cell.classList.toggle("differs", expected !== undefined && expected[at] !== values[at]);
    });
    const note = this.cells.get(`${name} ${label}`);
    if (note)
      setText(
        note,
        expected ? `${otherRun}: ${expected.map((text) => text ?? "absent").join("  ")}` : "",
      );
  }
}
