// A game's state described as data, as in reprise/state/description.hpp.

/** In the order of their stored numbers. */
export const kinds = [
  "boolean",
  "int8",
  "int16",
  "int32",
  "int64",
  "uint8",
  "uint16",
  "uint32",
  "uint64",
  "fixed",
  "angle",
  "entity",
  "timer",
  "name",
  "random",
  "text",
  "record",
  "vector",
  "array",
  "list",
  "optional",
] as const;
export const audiences = ["nobody", "owner", "everyone"] as const;
export const scopes = ["entity", "seat", "timer", "match", "pair"] as const;

export type Kind = (typeof kinds)[number];
export type Audience = (typeof audiences)[number];
export type Scope = (typeof scopes)[number];

export interface Field {
  name: string;
  kind: Kind;
  audience: Audience;
  count: number;
  children: Field[];
  enumerators: Map<bigint, string>;
}

export interface Description {
  tables: { row: Field; scope: Scope }[];
  names: string[];
}

/** One scalar or text within a packed row. */
export interface Leaf {
  /** "position.x", "shots[1].priority", "shots.size", "target.present". */
  path: string;
  kind: Kind;
  audience: Audience;
  offset: number;
  size: number;
  enumerators: Map<bigint, string>;
  /** For a part of a list or an optional: it is in use while `counter` is above `index`. */
  within?: { counter: Leaf; index: number };
}

/** Where each value of a table's rows lies. */
export interface Layout {
  name: string;
  scope: Scope;
  size: number;
  leaves: Map<string, Leaf>;
  /** What the leaves of kind `name` can stand for, by hash. */
  names: Map<number, string>;
}

const scalarSizes: Partial<Record<Kind, number>> = {
  boolean: 1,
  int8: 1,
  uint8: 1,
  int16: 2,
  uint16: 2,
  angle: 2,
  int32: 4,
  uint32: 4,
  entity: 4,
  timer: 4,
  name: 4,
  int64: 8,
  uint64: 8,
  fixed: 8,
  random: 8,
};

/** The 32-bit FNV-1a hash by which state and input name a declaration. */
export function hashName(name: string): number {
  let hash = 2166136261;
  for (const byte of new TextEncoder().encode(name)) {
    hash = Math.imul(hash ^ byte, 16777619);
  }
  return hash >>> 0;
}

function leavesOf(row: Field): Leaf[] {
  const leaves: Leaf[] = [];
  let offset = 0;

  const visit = (field: Field, path: string, audience: Audience, within: Leaf["within"]): void => {
    const add = (suffix: string, kind: Kind, size: number): Leaf => {
      const { enumerators } = field;
      const leaf = { path: path + suffix, kind, audience, offset, size, enumerators, within };
      offset += size;
      leaves.push(leaf);
      return leaf;
    };
    const [child] = field.children;
    if (!child) {
      if (field.kind !== "record") add("", field.kind, scalarSizes[field.kind] ?? field.count);
    } else if (field.kind === "optional") {
      visit(child, `${path}.value`, audience, { counter: add(".present", "boolean", 1), index: 0 });
    } else if (field.kind === "array" || field.kind === "list") {
      const counter = field.kind === "list" ? add(".size", "uint16", 2) : undefined;
      for (let index = 0; index < field.count; ++index) {
        visit(child, `${path}[${index}]`, audience, counter ? { counter, index } : within);
      }
    } else {
      for (const part of field.children) visit(part, `${path}.${part.name}`, audience, within);
    }
  };

  for (const field of row.children) visit(field, field.name, field.audience, undefined);
  return leaves;
}

/** One layout for each described table, in order. */
export function layoutsOf(description: Description): Layout[] {
  const names = new Map(description.names.map((name) => [hashName(name), name]));
  return description.tables.map(({ row, scope }) => {
    const leaves = leavesOf(row);
    const size = leaves.reduce((sum, leaf) => sum + leaf.size, 0);
    const byPath = new Map(leaves.map((leaf) => [leaf.path, leaf]));
    return { name: row.name, scope, size, leaves: byPath, names };
  });
}
