// The tables of common.fbs as plain objects.

import type { Bindings as BindingsTable } from "@schema/bindings";
import type { Description } from "@schema/description";
import type { Field as FieldTable } from "@schema/field";
import { type Bindings, travels } from "../input/bindings";
import { audiences, type Field, kinds, type Layout, layoutsOf, scopes } from "../state/description";

export function required<Value>(value: Value | null | undefined, what: string): Value {
  if (value === null || value === undefined) throw new Error(`the server sent no valid ${what}`);
  return value;
}

/** A FlatBuffers vector as an array. */
export function listOf<Item>(length: number, at: (index: number) => Item | null): Item[] {
  return Array.from({ length }, (_, index) => required(at(index), "list"));
}

function readField(field: FieldTable): Field {
  const enumerators = listOf(field.enumeratorsLength(), (index) => field.enumerators(index));
  return {
    name: field.name() ?? "",
    kind: required(kinds[field.kind()], "kind of field"),
    audience: required(audiences[field.audience()], "audience"),
    count: field.count(),
    children: listOf(field.childrenLength(), (index) => field.children(index)).map(readField),
    enumerators: new Map(enumerators.map((entry) => [entry.value(), entry.name() ?? ""])),
  };
}

export interface Layouts {
  tables: Layout[];
  events: Layout[];
}

export function readLayouts(table: Description | null): Layouts {
  const description = required(table, "description");
  const names = listOf(description.namesLength(), (index) => description.names(index));
  const tables = listOf(description.tablesLength(), (index) => description.tables(index)).map(
    (entry) => ({
      row: readField(required(entry.row(), "row")),
      scope: required(scopes[entry.scope()], "scope"),
    }),
  );
  const events = listOf(description.eventsLength(), (index) => description.events(index)).map(
    (entry) => ({ row: readField(entry), scope: "match" as const }),
  );
  return { tables: layoutsOf({ tables, names }), events: layoutsOf({ tables: events, names }) };
}

export function readBindings(table: BindingsTable | null): Bindings {
  const all = required(table, "binding table");
  const controls = listOf(all.controlsLength(), (index) => all.controls(index));
  const bindings = listOf(all.bindingsLength(), (index) => all.bindings(index));
  return {
    controls,
    touchLayout: all.touchLayout() ?? "",
    actions: listOf(all.actionsLength(), (index) => all.actions(index)).map((action, index) => ({
      name: action.name() ?? "",
      sources: bindings
        .filter((binding) => binding.action() === index)
        .map((binding) => ({
          control: required(controls[binding.control()], "control"),
          travel: required(travels[binding.travel()], "travel"),
        })),
    })),
  };
}
