import { MathUtils } from "three";
import { interpolate, type Scene, sceneOf } from "../state/scene";
import type { World } from "../state/world";

/** How much lateness of snapshots is smoothed over. */
const mostJitterSeconds = 0.1;

/** Further than this from where it should be, the clock jumps and does not glide. */
const mostDriftSeconds = 0.5;

const mostWorlds = 64;

/** Shows a stream of snapshots just far enough in the past to have one on either side. */
export class Playout {
  /** How many ticks lie between what is drawn and a snapshot that would arrive now. */
  delay = 0;

  private readonly worlds: World[] = [];
  private tick = -Infinity;
  /** The local clock less the server's, in ticks, as the slower snapshots measure it. */
  private offset = -Infinity;

  constructor(
    private readonly tickRate: number,
    private readonly snapshotInterval: number,
  ) {}

  add(world: World): void {
    this.worlds.push(world);
    if (this.worlds.length > mostWorlds) this.worlds.shift();
    const measured = this.now() - world.tick;
    const eased = MathUtils.lerp(Math.max(this.offset, measured), measured, 0.03);
    this.offset = Math.min(eased, measured + mostJitterSeconds * this.tickRate);
    this.delay += (this.offset - measured + this.snapshotInterval - this.delay) / 8;
  }

  advance(seconds: number): Scene | undefined {
    const { worlds } = this;
    if (worlds.length === 0) return undefined;
    this.tick += seconds * this.tickRate;
    const wanted = this.now() - this.offset - this.snapshotInterval;
    const adrift = Math.abs(wanted - this.tick) > mostDriftSeconds * this.tickRate;
    this.tick = adrift ? wanted : MathUtils.damp(this.tick, wanted, 4, seconds);

    while (worlds[1] && worlds[1].tick <= this.tick) worlds.shift();
    const [from, to] = worlds;
    if (!from || !to) return from && sceneOf(from);
    return interpolate(sceneOf(from), sceneOf(to), (this.tick - from.tick) / (to.tick - from.tick));
  }

  private now(): number {
    return (performance.now() / 1000) * this.tickRate;
  }
}
