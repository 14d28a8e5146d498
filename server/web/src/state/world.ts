import type { Layout, Scope } from "./description";
import type { Row } from "./row";

export type Table = ReadonlyMap<number, Row>;

const noRows: Table = new Map();

/** The state at one tick. Worlds share the tables and rows that did not change between them. */
export class World {
  private readonly byName: Map<string, Table>;

  /** `tables` is in the order of `layouts`. */
  constructor(
    readonly tick: number,
    readonly layouts: readonly Layout[],
    readonly tables: readonly Table[] = layouts.map(() => noRows),
  ) {
    this.byName = new Map(layouts.map(({ name }, index) => [name, tables[index] ?? noRows]));
  }

  table(name: string): Table {
    return this.byName.get(name) ?? noRows;
  }

  row(table: string, key: number): Row | undefined {
    return this.table(table).get(key);
  }

  /** Every row that an entity, a seat or the match has. */
  rowsOf(scope: Scope, key: number): Row[] {
    return this.layouts.flatMap((layout) =>
      layout.scope === scope ? (this.row(layout.name, key) ?? []) : [],
    );
  }
}
