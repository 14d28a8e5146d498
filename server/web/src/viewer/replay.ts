import { Playback } from "@reprise/playback";
import { decodeClip, decodeOutline, type Outline, type Still } from "./messages";

/** Bounds the page's memory, however long the replay is. */
const mostClips = 8;

/** After a seek, a few ticks on either side are fetched, so that stepping needs no wait. */
const ticksRoundSeek = 16;
const ticksAhead = 120;

async function get(path: string): Promise<Uint8Array> {
  const response = await fetch(path);
  if (!response.ok) throw new Error(`${response.status}: ${await response.text()}`);
  return new Uint8Array(await response.arrayBuffer());
}

/** A replay that the server reruns, of which the page holds the ticks near the playhead. */
export class Replay {
  /** Why the last request failed. Nothing more is asked for until this is cleared. */
  problem?: string;

  private readonly clips: { from: number; stills: Still[] }[] = [];
  private busy = false;
  /** Whether the state is so large that the server cuts clips short. */
  private heavy = false;

  private constructor(
    readonly outline: Outline,
    readonly playback: Playback,
  ) {}

  static async open(): Promise<Replay> {
    const outline = await get("replay/outline");
    return new Replay(decodeOutline(outline), await Playback.open(outline));
  }

  /** Undefined until it has been fetched. */
  at(tick: number): Still | undefined {
    const clip = this.clips.find(({ from, stills }) => tick >= from && tick < from + stills.length);
    return clip?.stills[tick - clip.from];
  }

  /** Fetches `tick` if it is missing, and otherwise what follows it, if it is `playing`. */
  prepare(tick: number, playing: boolean): void {
    if (this.busy || this.problem) return;
    if (!this.at(tick)) {
      const from = this.heavy || playing ? tick : Math.max(0, tick - ticksRoundSeek);
      void this.fetch(from, playing ? ticksAhead : 2 * ticksRoundSeek);
    } else if (playing) {
      const end = Math.min(tick + (this.heavy ? 3 : ticksAhead), this.outline.ticks);
      while (tick < end && this.at(tick)) ++tick;
      if (tick < end) void this.fetch(tick, ticksAhead);
    }
  }

  private async fetch(from: number, count: number): Promise<void> {
    this.busy = true;
    try {
      const stills = decodeClip(await get(`replay/clip?from=${from}&count=${count}`), this.outline);
      this.heavy = stills.length < Math.min(count, this.outline.ticks - from);
      this.clips.unshift({ from, stills });
      this.clips.splice(mostClips);
    } catch (error) {
      this.problem = String(error);
    }
    this.busy = false;
  }
}
