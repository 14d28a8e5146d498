import { MathUtils, Vector3 } from "three";
import type { Scene } from "../state/scene";
import { boundsOf, forwardOf, rotationOf, type View } from "./geometry";

const fieldOfView = MathUtils.degToRad(45);
const straightDown = -Math.PI / 2;

/** How far back a camera must stand for `size` metres to fill the height of its view. */
function distanceToFit(size: number): number {
  return size / 2 / Math.tan(fieldOfView / 2);
}

/** The whole level from straight above. */
export function topView(scene: Scene): View {
  const bounds = boundsOf(scene);
  const size = bounds.getSize(new Vector3());
  const position = bounds.getCenter(new Vector3());
  position.y = bounds.max.y + distanceToFit(size.z * 1.15);
  return { position, yaw: 0, pitch: straightDown, fieldOfView, leastAspect: size.x / size.z };
}

/** A camera that the user flies: it orbits a point, which can itself be moved. */
export class FreeCamera {
  private readonly aim = { yaw: 0.4, pitch: -0.8 };
  private readonly centre = new Vector3();
  private distance = 0;

  view(scene: Scene): View {
    if (this.distance === 0) {
      const bounds = boundsOf(scene);
      const size = bounds.getSize(new Vector3());
      bounds.getCenter(this.centre).setY(bounds.min.y - size.z * 0.1);
      this.distance = distanceToFit(size.length() * 0.92);
    }
    const position = forwardOf(this.aim).multiplyScalar(-this.distance).add(this.centre);
    return { ...this.aim, position, fieldOfView, leastAspect: 1.35 };
  }

  /** As a link spells it; empty until it has been placed. */
  get place(): string {
    const parts = [...this.centre, this.aim.yaw, this.aim.pitch, this.distance];
    return this.distance === 0 ? "" : parts.map((part) => Number(part.toFixed(3))).join("_");
  }

  set place(text: string) {
    const parts = text.split("_").map(Number);
    const [yaw = 0, pitch = 0, distance = 0] = parts.slice(3);
    if (parts.length !== 6 || !parts.every(Number.isFinite)) return;
    this.centre.fromArray(parts);
    Object.assign(this.aim, { yaw, pitch });
    this.distance = distance;
    this.zoom(1);
  }

  closeIn(on: Vector3): void {
    this.centre.copy(on);
    this.distance = 14;
  }

  turn(yaw: number, pitch: number): void {
    this.aim.yaw += yaw;
    this.aim.pitch = MathUtils.clamp(this.aim.pitch + pitch, straightDown, -straightDown);
  }

  /** `step` is to the right, up and backwards, in units of the distance to the centre. */
  move(step: Vector3): void {
    const level = rotationOf({ yaw: this.aim.yaw, pitch: 0 });
    this.centre.addScaledVector(step.clone().applyEuler(level), Math.max(this.distance, 8));
  }

  zoom(factor: number): void {
    this.distance = MathUtils.clamp(this.distance * factor, 1, 20_000);
  }
}
