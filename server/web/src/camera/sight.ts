// What a ray meets in a scene.

import { Box3, BufferAttribute, BufferGeometry, DoubleSide, Quaternion, Ray, Vector3 } from "three";
import { MeshBVH } from "three-mesh-bvh";
import type { Actor, Scene, Surface } from "../state/scene";

export interface Hit {
  /** None for the ground behind all else. */
  actor?: Actor;
  point: Vector3;
}

const trees = new WeakMap<Surface, MeshBVH>();

function treeOf(surface: Surface): MeshBVH {
  const corners = new BufferAttribute(surface.corners, 3);
  const tree =
    trees.get(surface) ?? new MeshBVH(new BufferGeometry().setAttribute("position", corners));
  trees.set(surface, tree);
  return tree;
}

const [own, box, point, unturn] = [new Ray(), new Box3(), new Vector3(), new Quaternion()];

/** A rounded shape counts as its box. A ray sees out of the box that it starts in. */
function distanceTo({ position, turn, body, surface }: Actor, ray: Ray): number {
  own.copy(ray).origin.sub(position);
  if (turn) {
    own.origin.applyQuaternion(unturn.copy(turn).invert());
    own.direction.applyQuaternion(unturn);
  }
  if (surface) {
    if (!own.intersectsBox(surface.bounds)) return Infinity;
    return treeOf(surface).raycastFirst(own, DoubleSide)?.distance ?? Infinity;
  }
  if (!body) return Infinity;
  box.set(body.offset, body.offset).expandByVector(body.core).expandByScalar(body.radius);
  const meets = !box.containsPoint(own.origin) && own.intersectBox(box, point);
  return meets ? point.distanceTo(own.origin) : Infinity;
}

/** The first that is not hidden. */
export function firstHit(
  scene: Scene,
  ray: Ray,
  accepts: (actor: Actor) => boolean,
): Hit | undefined {
  let [first, nearest]: [Actor | undefined, number] = [undefined, Infinity];
  for (const actor of scene.actors.values()) {
    const distance = !actor.hidden && accepts(actor) ? distanceTo(actor, ray) : Infinity;
    if (distance < nearest) [first, nearest] = [actor, distance];
  }
  return first && { actor: first, point: ray.at(nearest, new Vector3()) };
}
