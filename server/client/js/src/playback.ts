// For the replay viewer alone, and no part of the package: a State over a replay's ticks.

import { fetchBytes, startCore } from "./opening.js";
import { State } from "./state.js";

/** One table of the state, packed. */
export interface Table {
  keys: Uint32Array;
  rows: Uint8Array;
}

/** By index; a missing table is empty. */
export type Tables = readonly (Table | undefined)[];

const empty: Table = { keys: new Uint32Array(), rows: new Uint8Array() };

export class Playback extends State {
  private loaded: Tables[] = [[], []];

  /** Takes the server's answer to `replay/run`. */
  static async open(run: Uint8Array): Promise<Playback> {
    const core = await startCore(fetchBytes, undefined);
    core.call("playback_open", run, run.length, core.result);
    return new Playback(core, core.view.getUint32(core.result, true));
  }

  /** Shows a tick, with its actors `part` of the way to where the next has them. */
  show(tick: number, tables: Tables, next: Tables, part: number, tickSeconds: number): void {
    const { core, handle } = this;
    [tables, next].forEach((wanted, which) => {
      const old = this.loaded[which] ?? [];
      for (let index = 0; index < Math.max(wanted.length, old.length); ++index) {
        if (wanted[index] === old[index]) continue;
        const { keys, rows } = wanted[index] ?? empty;
        core.call("playback_load", handle, which, index, keys, keys.length, rows, rows.length);
      }
    });
    this.loaded = [tables, next];
    core.call("playback_show", handle, tick, part, tickSeconds);
  }
}
