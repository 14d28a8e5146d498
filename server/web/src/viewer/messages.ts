// What `reprise view` tells the page.

import type { Tables } from "@reprise/playback";
import { Clip } from "@schema/clip";
import { Run } from "@schema/run";
import { ByteBuffer } from "flatbuffers";
import type { Happening } from "../state/happening";

export const scopes = ["entity", "seat", "timer", "match", "pair"] as const;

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
  /** Later than `tick` if the fields come from a keyframe. */
  fieldsTick: number;
  /** The first few of `fieldCount`. */
  fields: Difference[];
  fieldCount: number;
}

/** One telling of the match. */
export interface RunFacts {
  label: string;
  ticks: number;
  /** If not, its states are read from a file: each tick's if it is traced, or else keyframes. */
  isRerun: boolean;
  traced: boolean;
}

export interface Outline {
  fileName: string;
  game: string;
  tickRate: number;
  /** As `verify` gives them. */
  status: string;
  message: string;
  /** The options that are in force. */
  changes: string[];
  metadata: [key: string, value: string][];
  runs: RunFacts[];
  divergence?: Divergence;
  /** The tick on which the game failed. */
  failure?: number;
}

export interface MarkTrack {
  kind: string;
  /** They rise. */
  ticks: Uint32Array;
}

interface Notes {
  hash: string;
  /** Another than the still's, if its state is a keyframe's. */
  stateTick: number;
  /** The first few of `eventCount`. */
  events: Happening[];
  eventCount: number;
  actions: { seat: number; name: string; value: number; presses: number; releases: number }[];
  /** Script lines, each starting with its seat. */
  inputs: string[];
}

export interface Still extends Notes {
  tick: number;
  tables: Tables;
  /** Eight numbers for each: its two ends, its layer and its colour. */
  lines: Float32Array;
}

/** A FlatBuffers vector as an array. */
function listOf<Item>(length: number, at: (index: number) => Item | null): Item[] {
  return Array.from({ length }, (_, index) => at(index)).filter((item) => item !== null);
}

export function decodeMarks(bytes: Uint8Array): MarkTrack[] {
  const run = Run.getSizePrefixedRootAsRun(new ByteBuffer(bytes));
  return listOf(run.marksLength(), (index) => run.marks(index)).map((track) => {
    const ticks: number[] = [];
    track.ticksArray()?.forEach((byte, index) => {
      for (let bit = 0; byte >> bit; ++bit) if ((byte >> bit) & 1) ticks.push(8 * index + bit);
    });
    return { kind: track.kind() ?? "", ticks: Uint32Array.from(ticks) };
  });
}

export function decodeClip(bytes: Uint8Array): Still[] {
  const clip = Clip.getSizePrefixedRootAsClip(new ByteBuffer(bytes));
  let before: Tables = [];
  return listOf(clip.stillsLength(), (index) => clip.stills(index)).map((still) => {
    const tables = [...before];
    for (const table of listOf(still.tablesLength(), (index) => still.tables(index))) {
      tables[table.index()] = {
        keys: table.keysArray() ?? new Uint32Array(),
        rows: table.rowsArray() ?? new Uint8Array(),
      };
    }
    before = tables;
    const notes = JSON.parse(still.notes() ?? "") as Notes;
    return {
      ...notes,
      tick: still.tick(),
      tables,
      lines: still.linesArray() ?? new Float32Array(),
    };
  });
}
