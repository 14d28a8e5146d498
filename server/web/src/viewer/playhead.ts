import { MathUtils } from "three";
import { type Scene, SceneReader } from "../state/scene";
import type { Still } from "./messages";
import type { Replay } from "./replay";

export const speeds = [0.1, 0.25, 0.5, 1, 2, 4, 8];

/** Where the viewer is in the replay, and how it moves. */
export class Playhead {
  playing = false;
  speed = 1;

  /** In ticks, and between two of them while playing. */
  private position = 0;

  private readonly scenes: SceneReader;
  private shown?: { still: Still; scene: Scene; position: number };

  constructor(private readonly replay: Replay) {
    this.scenes = new SceneReader(replay.playback);
  }

  get tick(): number {
    return Math.floor(this.position);
  }

  get last(): number {
    return this.replay.outline.ticks - 1;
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

  /** Undefined while the tick is being fetched, for which playing waits. */
  advance(seconds: number): { still: Still; scene: Scene } | undefined {
    const { replay } = this;
    if (this.playing && replay.at(this.tick)) {
      const wanted = Math.min(
        this.position + seconds * this.speed * replay.outline.tickRate,
        this.last,
      );
      while (this.tick + 1 <= wanted && replay.at(this.tick + 1)) this.position = this.tick + 1;
      if (wanted < this.tick + 1) this.position = wanted;
      this.playing = this.tick < this.last;
    }
    replay.prepare(this.tick, this.playing);
    const still = replay.at(this.tick);
    if (!still) return undefined;
    const { position, tick } = this;
    if (still !== this.shown?.still || position !== this.shown.position) {
      const { tables } = replay.at(tick + 1) ?? still;
      replay.playback.show(
        tick,
        still.tables,
        tables,
        position - tick,
        1 / replay.outline.tickRate,
      );
      this.shown = { still, scene: this.scenes.read(), position };
    }
    return this.shown;
  }
}
