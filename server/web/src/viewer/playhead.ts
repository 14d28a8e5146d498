import { MathUtils } from "three";
import type { Moment } from "./reel";
import type { Replay } from "./replay";

export const speeds = [0.1, 0.25, 0.5, 1, 2, 4, 8];

/** Where the viewer is in the replay, and how it moves. */
export class Playhead {
  playing = false;
  speed = 1;

  /** In ticks, and between two of them while playing. */
  private position = 0;

  constructor(private readonly replay: Replay) {}

  get tick(): number {
    return Math.floor(this.position);
  }

  get last(): number {
    return this.replay.ticks - 1;
  }

  seek(tick: number): void {
    this.position = MathUtils.clamp(Math.floor(tick) || 0, 0, this.last);
    this.replay.prepare(this.tick, false);
  }

  /** Pauses, and moves by so many ticks. */
  step(ticks: number): void {
    this.playing = false;
    this.seek(this.tick + ticks);
  }

  toggle(): void {
    this.playing = !this.playing;
    this.seek(this.playing && this.tick === this.last ? 0 : this.tick);
  }

  changeSpeed(by: 1 | -1): void {
    this.speed = speeds[speeds.indexOf(this.speed) + by] ?? this.speed;
  }

  /** One for each run. Undefined while the tick is being fetched, for which playing waits. */
  advance(seconds: number): Moment[] | undefined {
    const { replay } = this;
    if (this.playing && replay.has(this.tick)) {
      const wanted = Math.min(
        this.position + seconds * this.speed * replay.outline.tickRate,
        this.last,
      );
      while (this.tick + 1 <= wanted && replay.has(this.tick + 1)) this.position = this.tick + 1;
      if (wanted < this.tick + 1) this.position = wanted;
      this.playing = this.tick < this.last;
    }
    replay.prepare(this.tick, this.playing);
    if (!replay.has(this.tick)) return undefined;
    return replay.reels.flatMap((reel) => reel.moment(this.tick, this.position - this.tick) ?? []);
  }
}
