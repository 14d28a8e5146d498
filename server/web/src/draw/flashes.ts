import {
  BoxGeometry,
  Group,
  IcosahedronGeometry,
  MeshBasicMaterial,
  Quaternion,
  Vector3,
} from "three";
import type { Flash } from "../state/happening";
import { Batch } from "./batch";

const along = new Vector3(0, 0, 1);
const colours = { streak: 0xffe9a8, missed: 0xffc857, struck: 0xff4d5e };

/** Shots and hits. */
export class Flashes {
  readonly group = new Group();

  private readonly glow = new MeshBasicMaterial({
    transparent: true,
    opacity: 0.85,
    depthWrite: false,
  });
  private readonly streaks = new Batch(this.group, new BoxGeometry(), this.glow);
  private readonly bursts = new Batch(this.group, new IcosahedronGeometry(1, 1), this.glow);

  show(flashes: Flash[]): void {
    this.streaks.clear();
    this.bursts.clear();
    for (const { from, to, on, age } of flashes) {
      const size = (on ? 0.35 : 0.2) * Math.sin(Math.PI * (0.25 + 0.75 * age));
      this.bursts.add(to, new Vector3().setScalar(size), on ? colours.struck : colours.missed);
      if (!from) continue;
      // Its tail runs after its head.
      const line = to
        .clone()
        .sub(from)
        .multiplyScalar(1 - age * age);
      const width = 0.035 * (1 - age / 2);
      this.streaks.add(
        to.clone().addScaledVector(line, -0.5),
        new Vector3(width, width, line.length()),
        colours.streak,
        new Quaternion().setFromUnitVectors(along, line.normalize()),
      );
    }
  }
}
