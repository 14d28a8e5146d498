import { fetchFacts, type GameFacts } from "../state/facts";
import type { Outline } from "./messages";
import { Reel } from "./reel";
import type { ViewServer } from "./server";

/** A replay, in one run or in two that are to be compared. */
export class Replay {
  /** Of the longer run. */
  readonly ticks: number;

  private constructor(
    readonly server: ViewServer,
    readonly outline: Outline,
    readonly game: GameFacts,
    readonly reels: Reel[],
  ) {
    this.ticks = Math.max(...outline.runs.map(({ ticks }) => ticks));
  }

  static async open(server: ViewServer): Promise<Replay> {
    const outline = await server.json<Outline>("outline");
    const reels = outline.runs.map((run, index) => Reel.open(server, index, run, outline.tickRate));
    return new Replay(server, outline, await fetchFacts(outline.game), await Promise.all(reels));
  }

  has(tick: number): boolean {
    return this.reels.every((reel) => reel.at(tick));
  }

  prepare(tick: number, playing: boolean): void {
    for (const reel of this.reels) reel.prepare(tick, playing);
  }
}
