import { Box3, Euler, Ray, Vector3 } from "three";
import type { Actor, Aim, Body, Scene } from "../state/scene";

/** What the stage draws from. Angles are in radians, and the field of view is vertical. */
export interface View extends Aim {
  position: Vector3;
  fieldOfView: number;
  /** The field of view is widened on a screen that is narrower than this shape. */
  leastAspect: number;
  /** The actor that the camera is inside, which is not drawn. */
  inside?: number;
}

export function rotationOf({ yaw, pitch }: Aim): Euler {
  return new Euler(pitch, yaw, 0, "YXZ");
}

export function forwardOf(aim: Aim): Vector3 {
  return new Vector3(0, 0, -1).applyEuler(rotationOf(aim));
}

export function boxOf(actor: Actor, body: Body, box = new Box3()): Box3 {
  box.min.addVectors(actor.position, body.offset);
  box.max.copy(box.min);
  return box.expandByVector(body.core).expandByScalar(body.radius);
}

/** The box round all that is drawn. */
export function boundsOf(scene: Scene): Box3 {
  const bounds = new Box3();
  const box = new Box3();
  for (const actor of scene.actors.values()) {
    if (actor.body && !actor.body.hidden) bounds.union(boxOf(actor, actor.body, box));
  }
  return bounds.isEmpty() ? bounds.set(new Vector3(-5, 0, -5), new Vector3(5, 0, 5)) : bounds;
}

export interface Hit {
  actor: Actor;
  distance: number;
}

/** The first actor that a sphere meets along a ray. Shapes count as their bounding boxes. */
export function sweep(
  scene: Scene,
  ray: Ray,
  radius: number,
  accepts: (actor: Actor, body: Body) => boolean,
): Hit | undefined {
  const box = new Box3();
  const point = new Vector3();
  let first: Hit | undefined;
  for (const actor of scene.actors.values()) {
    if (!actor.body || !accepts(actor, actor.body)) continue;
    boxOf(actor, actor.body, box).expandByScalar(radius);
    if (!ray.intersectBox(box, point)) continue;
    const distance = box.containsPoint(ray.origin) ? 0 : point.distanceTo(ray.origin);
    if (!first || distance < first.distance) first = { actor, distance };
  }
  return first;
}
