// A game's state by component, as the core describes it.

import type { Field, State } from "@reprise/client";

export interface Component {
  name: string;
  scope: string;
  fields: Field[];
}

/** One component of one owner. */
export class Row {
  constructor(
    private readonly state: State,
    readonly component: Component,
    private readonly key: number,
  ) {}

  number(path: string): number {
    return this.state.number(this.key, `${this.component.name}.${path}`) ?? 0;
  }

  /** As `reprise state` prints it. Undefined past the end of a list, and in an absent optional. */
  text(path: string): string | undefined {
    return this.state.text(this.key, `${this.component.name}.${path}`);
  }
}

export function componentsOf(fields: Field[]): Map<string, Component> {
  const components = new Map<string, Component>();
  for (const field of fields) {
    const { component: name, scope } = field;
    if (!components.has(name)) components.set(name, { name, scope, fields: [] });
    components.get(name)?.fields.push(field);
  }
  return components;
}

/** It reads the core's newest state, so a new one is made whenever that changes. */
export class World {
  private readonly keys = new Map<string, Set<number>>();

  constructor(
    readonly state: State,
    readonly components: ReadonlyMap<string, Component>,
    readonly tick: number,
  ) {}

  /** Those that have a component. */
  owners(name: string): ReadonlySet<number> {
    const keys =
      this.keys.get(name) ?? new Set(this.components.has(name) ? this.state.entities(name) : []);
    this.keys.set(name, keys);
    return keys;
  }

  row(name: string, key: number): Row | undefined {
    const component = this.components.get(name);
    return component && this.owners(name).has(key)
      ? new Row(this.state, component, key)
      : undefined;
  }

  /** Every row that an entity, a seat or the match has. */
  rowsOf(scope: string, key: number): Row[] {
    return [...this.components.values()].flatMap((component) =>
      component.scope === scope ? (this.row(component.name, key) ?? []) : [],
    );
  }
}
