import { Playback } from "@reprise/playback";
import { Vector3 } from "three";
import { type Scene, SceneReader } from "../state/scene";
import { decodeClip, decodeMarks, type MarkTrack, type RunFacts, type Still } from "./messages";
import type { ViewServer } from "./server";

/** Bounds the page's memory, however long the replay is. */
const mostClips = 8;

/** After a seek, a few ticks on either side are fetched, so that stepping needs no wait. */
const ticksRoundSeek = 16;
const ticksAhead = 120;

/** One run on one tick. */
export interface Moment {
  reel: Reel;
  still: Still;
  scene: Scene;
}

/** One run of a replay, of which the page holds the ticks near the playhead. Past its end it stands still. */
export class Reel {
  /** Why the last request failed. Nothing more is asked for until this is cleared. */
  problem?: Error;

  private readonly scenes: SceneReader;
  private clips: { from: number; stills: Still[] }[] = [];
  private seat?: number;
  private busy = false;
  /** Whether the state is so large that the server cuts clips short. */
  private heavy = false;
  private shown?: Moment & { part: number };

  private constructor(
    private readonly server: ViewServer,
    readonly index: number,
    readonly facts: RunFacts,
    readonly marks: MarkTrack[],
    private readonly playback: Playback,
    private readonly tickRate: number,
  ) {
    this.scenes = new SceneReader(playback);
  }

  static async open(
    server: ViewServer,
    index: number,
    facts: RunFacts,
    tickRate: number,
  ): Promise<Reel> {
    const run = await server.bytes("run", { run: index });
    return new Reel(server, index, facts, decodeMarks(run), await Playback.open(run), tickRate);
  }

  /** Leaves out what that seat was not sent; or with none, nothing. */
  seeAs(seat?: number): void {
    if (seat !== this.seat) this.clips = [];
    this.seat = seat;
  }

  /** Undefined until it has been fetched. */
  at(wanted: number): Still | undefined {
    const tick = Math.min(wanted, this.facts.ticks - 1);
    const clip = this.clips.find(({ from, stills }) => tick >= from && tick < from + stills.length);
    return clip?.stills[tick - clip.from];
  }

  /** `part` of the way from a tick to the next. */
  moment(tick: number, part: number): Moment | undefined {
    const still = this.at(tick);
    if (still && (still !== this.shown?.still || part !== this.shown.part)) {
      this.pose(still, part);
      this.shown = { reel: this, still, scene: this.scenes.read(), part };
    }
    return still && this.shown;
  }

  /** In metres a second, by actor, on the tick that is shown. */
  velocities(): Map<number, Vector3> {
    const found = new Map<number, Vector3>();
    if (!this.shown) return found;
    const placesAt = (part: number, still: Still): Float32Array => {
      this.pose(still, part);
      return this.playback.scene().positions.slice();
    };
    const { still, part } = this.shown;
    const [start, middle] = [placesAt(0, still), placesAt(0.5, still)];
    this.playback.scene().ids.forEach((id, index) => {
      const way = new Vector3()
        .fromArray(middle, 3 * index)
        .sub(new Vector3().fromArray(start, 3 * index));
      found.set(id, way.multiplyScalar(2 * this.tickRate));
    });
    this.pose(still, part || 0);
    return found;
  }

  /** Fetches `wanted` if it is missing, and otherwise what follows it. */
  prepare(wanted: number, playing: boolean): void {
    if (this.busy || this.problem) return;
    let tick = Math.min(wanted, this.facts.ticks - 1);
    if (!this.at(tick)) {
      const from = this.heavy || playing ? tick : Math.max(0, tick - ticksRoundSeek);
      void this.fetch(from, playing ? ticksAhead : this.heavy ? 2 : 2 * ticksRoundSeek);
      return;
    }
    const end = Math.min(tick + (!playing ? 2 : this.heavy ? 3 : ticksAhead), this.facts.ticks);
    while (tick < end && this.at(tick)) ++tick;
    if (tick < end) void this.fetch(tick, playing ? ticksAhead : ticksRoundSeek);
  }

  private pose(still: Still, part: number): void {
    const { tables } = this.at(still.tick + 1) ?? still;
    this.playback.show(still.stateTick, still.tables, tables, part, 1 / this.tickRate);
  }

  private async fetch(from: number, count: number): Promise<void> {
    const { seat } = this;
    this.busy = true;
    try {
      const stills = decodeClip(
        await this.server.bytes("clip", { run: this.index, from, count, seat }),
      );
      if (count > 2) this.heavy = stills.length < Math.min(count, this.facts.ticks - from);
      if (seat === this.seat) this.clips = [{ from, stills }, ...this.clips].slice(0, mostClips);
      // The tick after the one that is shown may have come.
      this.shown &&= { ...this.shown, part: NaN };
    } catch (error) {
      this.problem = error as Error;
    }
    this.busy = false;
  }
}
