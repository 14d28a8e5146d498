// Draws every plain collider, in one instanced mesh for each kind of shape.

import {
  type Box3,
  BoxGeometry,
  type BufferGeometry,
  CylinderGeometry,
  DataTexture,
  Group,
  MeshLambertMaterial,
  Quaternion,
  SphereGeometry,
  Vector3,
} from "three";
import { forwardOf, rotationOf } from "../camera/geometry";
import { type Actor, type Body, floorColour, type Scene } from "../state/scene";
import { Batch } from "./batch";
import { withGrid } from "./grid";

const visorColour = 0x10141d;
const tyreColour = 0x171b22;
const unscaled = new Vector3(1, 1, 1);
const unturned = new Quaternion();

/** In metres. What blocks nothing and is wider than this is a zone, and can be seen through. */
const largestTrinket = 1.5;

/** A sphere with its eight octants pulled apart to the corners of the core. */
function roundedBox({ core, radius }: Body, coarse: boolean): BufferGeometry {
  // With an odd number of rings and the seam turned half a segment, no vertex lies between octants.
  const [segments, rings] = coarse ? [12, 7] : [24, 15];
  const geometry = new SphereGeometry(radius, segments, rings, Math.PI / segments);
  const points = geometry.getAttribute("position");
  const [point, corner] = [new Vector3(), new Vector3()];
  for (let index = 0; index < points.count; ++index) {
    point.fromBufferAttribute(points, index);
    corner.fromArray(point.toArray().map((part) => (Math.abs(part) < 1e-6 ? 0 : Math.sign(part))));
    point.add(corner.multiply(core));
    points.setXYZ(index, point.x, point.y, point.z);
  }
  return geometry;
}

/** Quarters in two shades, by which a ball is seen to roll. */
function chequers(): DataTexture {
  const shades = [255, 110, 255, 110, 110, 255, 110, 255];
  const texture = new DataTexture(
    Uint8Array.from(shades.flatMap((shade) => [shade, shade, shade, 255])),
    4,
    2,
  );
  texture.needsUpdate = true;
  return texture;
}

export class Bodies {
  readonly group = new Group();

  private readonly batches = new Map<string, Batch>();
  private readonly materials = {
    gridded: withGrid(new MeshLambertMaterial()),
    plain: new MeshLambertMaterial(),
    chequered: new MeshLambertMaterial({ map: chequers() }),
    glass: new MeshLambertMaterial({ transparent: true, opacity: 0.55, depthWrite: false }),
  };

  constructor(private readonly coarse: boolean) {}

  /** `bounds` holds the whole scene. */
  show(scene: Scene, bounds: Box3, isDrawn: (actor: Actor) => boolean): void {
    for (const batch of this.batches.values()) batch.clear();
    const size = bounds.getSize(new Vector3());
    let hasFloor = false;
    for (const actor of scene.actors.values()) {
      const { body } = actor;
      hasFloor ||= actor.surface !== undefined && !body;
      if (!body || actor.hidden) continue;
      hasFloor ||= 4 * body.core.x * body.core.z > (size.x * size.z) / 2;
      if (!isDrawn(actor)) continue;
      this.addWheels(actor);
      if (!actor.surface) this.addBody(actor, body);
    }
    if (!hasFloor) {
      const centre = bounds.getCenter(new Vector3()).setY(bounds.min.y - 0.06);
      this.boxes("gridded").add(centre, size.setY(0.1), floorColour);
    }
    // A game may change a shape on every tick, so only the shapes in use are kept.
    for (const [key, batch] of this.batches) {
      if (batch.empty) {
        batch.dispose();
        this.batches.delete(key);
      }
    }
  }

  private addBody(actor: Actor, body: Body): void {
    const { turn } = actor;
    const centre = body.offset
      .clone()
      .applyQuaternion(turn ?? unturned)
      .add(actor.position);
    const isZone = !body.solid && Math.max(...body.core) + body.radius > largestTrinket / 2;
    const material = isZone ? "glass" : "plain";
    if (body.radius === 0) {
      const boxes = this.boxes(body.solid && !actor.player && !turn ? "gridded" : material);
      boxes.add(centre, body.core.clone().multiplyScalar(2), actor.colour, turn);
    } else {
      const skin = turn && !isZone ? "chequered" : material;
      const key = [skin, ...body.core, body.radius].join();
      this.batch(key, skin, () => roundedBox(body, this.coarse)).add(
        centre,
        unscaled,
        actor.colour,
        turn,
      );
    }
    if (actor.player && body.radius > 0 && !turn) this.addVisor(actor, body, centre);
  }

  private addWheels({ position, turn = unturned, wheels = [] }: Actor): void {
    const tyre = (): BufferGeometry => new CylinderGeometry(1, 1, 0.8, 20).rotateZ(Math.PI / 2);
    for (const { centre, radius, steer } of wheels) {
      this.batch("wheel", "plain", tyre).add(
        centre.clone().applyQuaternion(turn).add(position),
        new Vector3().setScalar(radius),
        tyreColour,
        new Quaternion().setFromEuler(rotationOf({ yaw: steer, pitch: 0 })).premultiply(turn),
      );
    }
  }

  /** Shows which way a round pawn faces, whose shape does not turn. */
  private addVisor(actor: Actor, { core, radius }: Body, centre: Vector3): void {
    const reach = Math.min(core.x, core.z) + radius;
    const facing = { yaw: actor.yaw, pitch: actor.pitch / 2 };
    const place = forwardOf(facing)
      .multiplyScalar(reach * 0.68)
      .add(centre);
    place.y += core.y;
    const size = new Vector3(1.2, 0.42, 0.75).multiplyScalar(reach);
    this.boxes("plain").add(
      place,
      size,
      visorColour,
      new Quaternion().setFromEuler(rotationOf(facing)),
    );
  }

  private boxes(material: keyof Bodies["materials"]): Batch {
    return this.batch(material, material, () => new BoxGeometry());
  }

  private batch(
    key: string,
    material: keyof Bodies["materials"],
    shape: () => BufferGeometry,
  ): Batch {
    const batch = this.batches.get(key) ?? new Batch(this.group, shape(), this.materials[material]);
    this.batches.set(key, batch);
    return batch;
  }
}
