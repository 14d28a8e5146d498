// Decodes snapshots: the head as in wire.fbs, and the payload as in docs/replication.md.

import type { Layout } from "../state/description";
import { Row } from "../state/row";
import { type Table, World } from "../state/world";
import { required } from "./common";

const rowActions = { remove: 1, coarse: 3 };
const coarseScales: Record<string, bigint | undefined> = { fixed: 256n, angle: 16n };

/** What a snapshot is labelled before the first tick has been played. */
const beforeFirstTick = 2 ** 32 - 1;

class Cursor {
  private at = 0;

  constructor(private readonly bytes: Uint8Array) {}

  get done(): boolean {
    return this.at >= this.bytes.length;
  }

  wide(): bigint {
    for (let value = 0n, shift = 0n; ; shift += 7n) {
      const byte = required(this.bytes[this.at++], "snapshot");
      value |= BigInt(byte & 0x7f) << shift;
      if (byte < 0x80) return value;
    }
  }

  number(): number {
    return Number(this.wide());
  }

  signed(): bigint {
    const zigzag = this.wide();
    return (zigzag >> 1n) ^ -(zigzag & 1n);
  }

  text(): Uint8Array {
    const length = this.number();
    return this.bytes.subarray(this.at, (this.at += length));
  }
}

function changedRow(cursor: Cursor, layout: Layout, old: Row | undefined, coarse: boolean): Row {
  const row = new Row(layout, old?.bytes.slice() ?? new Uint8Array(layout.size));
  let mask = cursor.wide();
  for (const leaf of layout.leaves.values()) {
    if (mask === 0n) break;
    const changes = (mask & 1n) !== 0n;
    mask >>= 1n;
    if (!changes) continue;

    const bytes = row.bytes.subarray(leaf.offset, leaf.offset + leaf.size);
    if (leaf.kind === "text") {
      bytes.fill(0).set(cursor.text());
    } else {
      const scale = coarse ? (coarseScales[leaf.kind] ?? 1n) : 1n;
      const value = row.raw(leaf) + cursor.signed() * scale;
      bytes.forEach((_, index) => (bytes[index] = Number((value >> BigInt(8 * index)) & 0xffn)));
    }
  }
  return row;
}

function changedTable(cursor: Cursor, layout: Layout, old: Table | undefined): Table {
  const table = new Map(old);
  for (let key = 0, head = cursor.number(); head !== 0; head = cursor.number()) {
    key += Math.floor(head / 4);
    if (head % 4 === rowActions.remove) table.delete(key);
    else table.set(key, changedRow(cursor, layout, table.get(key), head % 4 === rowActions.coarse));
  }
  return table;
}

export interface Snapshot {
  world: World;
  /** For each seat, the sequence number of its last frame that is part of `world`. */
  applied: number[];
}

/** A WebSocket loses nothing, so the baseline, if there is one, is the `previous` snapshot. */
export function decodeSnapshot(bytes: Uint8Array, previous: World): Snapshot {
  const cursor = new Cursor(bytes);
  const { layouts } = previous;
  const tick = cursor.number();
  const baseline = cursor.number() === 0 ? new World(0, layouts) : previous;
  const applied = Array.from({ length: cursor.number() }, () => {
    const sequence = cursor.number();
    cursor.number(); // The lead, which a frame with no tick does not have.
    return sequence;
  });

  const tables = [...baseline.tables];
  while (!cursor.done) {
    const index = cursor.number();
    tables[index] = changedTable(cursor, required(layouts[index], "table"), tables[index]);
  }
  return { world: new World(tick === beforeFirstTick ? -1 : tick, layouts, tables), applied };
}
