// The tables of viewer.fbs as plain objects.

import type { Table, Tables } from "@reprise/playback";
import { Clip } from "@schema/clip";
import type { Divergence as DivergenceTable } from "@schema/divergence";
import { Outline as OutlineTable } from "@schema/outline";
import type { Still as StillTable } from "@schema/still";
import type { TableRows } from "@schema/table-rows";
import { ByteBuffer } from "flatbuffers";

/** In the order of their stored numbers. */
export const scopes = ["entity", "seat", "timer", "match", "pair"] as const;
const fixedOne = 65536;

function required<Value>(value: Value | null | undefined, what: string): Value {
  if (value === null || value === undefined) throw new Error(`the server sent no valid ${what}`);
  return value;
}

/** A FlatBuffers vector as an array. */
function listOf<Item>(length: number, at: (index: number) => Item | null): Item[] {
  return Array.from({ length }, (_, index) => required(at(index), "list"));
}

/** What has rows: an entity, a seat, a timer, a pair of actors, or the match. */
export interface Owner {
  scope: (typeof scopes)[number];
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
  actions: string[];
  marks: MarkTrack[];
  divergence?: Divergence;
}

export interface Still {
  tick: number;
  tables: Tables;
  hash: string;
  events: { name: string; fields: string }[];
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
    actions: listOf(outline.actionsLength(), (index) => outline.actions(index)),
    marks: listOf(outline.marksLength(), (index) => outline.marks(index)).map((track) => ({
      kind: track.kind() ?? "",
      ticks: [...(track.ticksArray() ?? [])],
      total: track.total(),
    })),
    divergence: divergence ? readDivergence(divergence) : undefined,
  };
}

function readTable(table: TableRows): Table {
  return {
    keys: table.keysArray() ?? new Uint32Array(),
    rows: table.rowsArray() ?? new Uint8Array(),
  };
}

function readStill(still: StillTable, before: Tables, outline: Outline): Still {
  const tables = [...before];
  for (const table of listOf(still.tablesLength(), (index) => still.tables(index))) {
    tables[table.index()] = readTable(table);
  }
  return {
    tick: still.tick(),
    tables,
    hash: still.hash() ?? "",
    events: listOf(still.eventsLength(), (index) => still.events(index)).map((event) => ({
      name: event.name() ?? "",
      fields: event.fields() ?? "",
    })),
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
  let before: Tables = [];
  return listOf(clip.stillsLength(), (index) => clip.stills(index)).map((table) => {
    const still = readStill(table, before, outline);
    before = still.tables;
    return still;
  });
}
