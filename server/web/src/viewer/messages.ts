// The tables of viewer.fbs as plain objects.

import { Clip } from "@schema/clip";
import type { Divergence as DivergenceTable } from "@schema/divergence";
import { Outline as OutlineTable } from "@schema/outline";
import type { Still as StillTable } from "@schema/still";
import type { TableRows } from "@schema/table-rows";
import { ByteBuffer } from "flatbuffers";
import { type Layouts, listOf, readBindings, readLayouts, required } from "../net/common";
import { type Layout, type Scope, scopes } from "../state/description";
import { fixedOne, Row } from "../state/row";
import { type Table, World } from "../state/world";

/** What has rows: an entity, a seat, a timer, a pair of actors, or the match. */
export interface Owner {
  scope: Scope;
  key: number;
}

export interface Difference extends Owner {
  owner: string;
  component: string;
  field: string;
  expected: string;
  actual: string;
}

export interface Divergence {
  tick: number;
  fieldsTick: number;
  fields: Difference[];
  fieldCount: number;
}

export interface MarkTrack {
  kind: string;
  ticks: number[];
  total: number;
}

export interface Outline {
  fileName: string;
  game: string;
  tickRate: number;
  ticks: number;
  status: string;
  message: string;
  layouts: Layouts;
  actions: string[];
  marks: MarkTrack[];
  divergence?: Divergence;
}

export interface Still {
  world: World;
  hash: string;
  events: Row[];
  actions: { seat: number; name: string; value: number; presses: number; releases: number }[];
  /** Script lines, each starting with its seat. */
  inputs: string[];
}

function readDivergence(found: DivergenceTable): Divergence {
  return {
    tick: found.tick(),
    fieldsTick: found.fieldsTick(),
    fieldCount: found.fieldCount(),
    fields: listOf(found.fieldsLength(), (index) => found.fields(index)).map((field) => ({
      scope: required(scopes[field.scope()], "scope"),
      key: field.key(),
      owner: field.owner() ?? "",
      component: field.component() ?? "",
      field: field.field() ?? "",
      expected: field.expected() ?? "",
      actual: field.actual() ?? "",
    })),
  };
}

export function decodeOutline(bytes: Uint8Array): Outline {
  const outline = OutlineTable.getSizePrefixedRootAsOutline(new ByteBuffer(bytes));
  const divergence = outline.divergence();
  return {
    fileName: outline.fileName() ?? "",
    game: outline.game() ?? "",
    tickRate: outline.tickRate(),
    ticks: outline.ticks(),
    status: outline.status() ?? "",
    message: outline.message() ?? "",
    layouts: readLayouts(outline.description()),
    actions: readBindings(outline.bindings()).actions.map(({ name }) => name),
    marks: listOf(outline.marksLength(), (index) => outline.marks(index)).map((track) => ({
      kind: track.kind() ?? "",
      ticks: [...(track.ticksArray() ?? [])],
      total: track.total(),
    })),
    divergence: divergence ? readDivergence(divergence) : undefined,
  };
}

function readTable(table: TableRows, layout: Layout): Table {
  const rows = table.rowsArray() ?? new Uint8Array();
  const rowAt = (index: number): Row =>
    new Row(layout, rows.subarray(index * layout.size, (index + 1) * layout.size));
  return new Map(Array.from(table.keysArray() ?? [], (key, index) => [key, rowAt(index)]));
}

function readStill(still: StillTable, before: World, outline: Outline): Still {
  const { layouts } = outline;
  const tables = [...before.tables];
  for (const table of listOf(still.tablesLength(), (index) => still.tables(index))) {
    tables[table.index()] = readTable(table, required(layouts.tables[table.index()], "table"));
  }
  return {
    world: new World(still.tick(), layouts.tables, tables),
    hash: still.hash() ?? "",
    events: listOf(still.eventsLength(), (index) => still.events(index)).map(
      (event) =>
        new Row(
          required(layouts.events[event.index()], "event"),
          event.rowArray() ?? new Uint8Array(),
        ),
    ),
    actions: listOf(still.actionsLength(), (index) => still.actions(index)).map((reading) => ({
      seat: reading.seat(),
      name: required(outline.actions[reading.action()], "action"),
      value: reading.value() / fixedOne,
      presses: reading.presses(),
      releases: reading.releases(),
    })),
    inputs: listOf(still.inputsLength(), (index) => still.inputs(index)),
  };
}

export function decodeClip(bytes: Uint8Array, outline: Outline): Still[] {
  const clip = Clip.getSizePrefixedRootAsClip(new ByteBuffer(bytes));
  let before = new World(0, outline.layouts.tables);
  return listOf(clip.stillsLength(), (index) => clip.stills(index)).map((table) => {
    const still = readStill(table, before, outline);
    before = still.world;
    return still;
  });
}
