import type { View as Shot } from "@reprise/client";
import { Box3, Euler, MathUtils, Matrix4, Vector3 } from "three";
import type { Actor, Aim, Body, Scene } from "../state/scene";

/** What the stage draws from. Angles are in radians, and the field of view is vertical. */
export interface View extends Aim {
  position: Vector3;
  fieldOfView: number;
  /** The field of view is widened on a screen that is narrower than this shape. */
  leastAspect: number;
  /** The actor that the camera is inside, which is not drawn. */
  inside?: number;
  /** For a player's view: what the game's camera gave. */
  shot?: Shot;
}

/** A camera that is so near to its target's shape counts as inside it. */
const cameraRadius = 0.2;
/** A fixed shot frames a whole field, which must not be cut off on an upright phone. */
const leastAspects = { fixed: 1.6, steered: 0.75 };

export function viewOf(scene: Scene, shot: Shot): View {
  const position = new Vector3(...shot.position);
  const target = scene.actors.get(shot.target);
  const gap = target?.body ? boxOf(target, target.body).distanceToPoint(position) : Infinity;
  return {
    position,
    yaw: MathUtils.degToRad(shot.yaw),
    pitch: MathUtils.degToRad(shot.pitch),
    fieldOfView: MathUtils.degToRad(shot.fieldOfView),
    leastAspect: shot.steering === "fixed" ? leastAspects.fixed : leastAspects.steered,
    inside: gap < cameraRadius ? shot.target : undefined,
    shot,
  };
}

export function rotationOf({ yaw, pitch }: Aim): Euler {
  return new Euler(pitch, yaw, 0, "YXZ");
}

export function forwardOf(aim: Aim): Vector3 {
  return new Vector3(0, 0, -1).applyEuler(rotationOf(aim));
}

export function boxOf(actor: Actor, body: Body, box = new Box3()): Box3 {
  if (actor.surface) box.copy(actor.surface.bounds);
  else box.set(body.offset, body.offset).expandByVector(body.core).expandByScalar(body.radius);
  if (actor.turn) box.applyMatrix4(new Matrix4().makeRotationFromQuaternion(actor.turn));
  return box.translate(actor.position);
}

/** The box round all that is drawn. */
export function boundsOf(scene: Scene): Box3 {
  const bounds = new Box3();
  const box = new Box3();
  for (const actor of scene.actors.values()) {
    if (actor.body && !actor.hidden) bounds.union(boxOf(actor, actor.body, box));
    if (actor.surface && !actor.body) bounds.union(actor.surface.bounds);
  }
  return bounds.isEmpty() ? bounds.set(new Vector3(-5, 0, -5), new Vector3(5, 0, 5)) : bounds;
}
