// Draws the map, and the actors that are hulls or compounds.

import {
  BufferAttribute,
  BufferGeometry,
  Color,
  DoubleSide,
  Group,
  Mesh,
  MeshLambertMaterial,
} from "three";
import type { Actor, Scene, Surface } from "../state/scene";
import { withGrid } from "./grid";

/** Each material gets a tint of its own, near enough to white to leave an actor its colour. */
function geometryOf({ corners, surfaces }: Surface): BufferGeometry {
  const colours = new Float32Array(corners.length);
  const names = [...new Set(surfaces)].sort();
  const tints = new Map(
    names.map((name, index) => {
      const hue = 0.08 + index / names.length;
      return [name, new Color().setHSL(hue, 0.6, names.length === 1 ? 1 : 0.72)];
    }),
  );
  surfaces.forEach((name, triangle) => {
    const tint = tints.get(name);
    for (let corner = 0; corner < 3; ++corner) tint?.toArray(colours, 9 * triangle + 3 * corner);
  });
  const geometry = new BufferGeometry()
    .setAttribute("position", new BufferAttribute(corners, 3))
    .setAttribute("color", new BufferAttribute(colours, 3));
  geometry.computeVertexNormals();
  return geometry;
}

type Drawn = Mesh<BufferGeometry, MeshLambertMaterial>;

function meshOf(surface: Surface, isMap: boolean): Drawn {
  // Pushed back a little, since a level may keep the boxes that its map was baked from.
  const behind = { polygonOffset: true, polygonOffsetFactor: 1, polygonOffsetUnits: 1 };
  const material = new MeshLambertMaterial({ vertexColors: true, side: DoubleSide, ...behind });
  const mesh = new Mesh(geometryOf(surface), isMap ? withGrid(material) : material);
  mesh.castShadow = mesh.receiveShadow = true;
  return mesh;
}

export class Meshes {
  readonly group = new Group();

  private drawn = new Map<Surface, Drawn>();

  show(scene: Scene, isDrawn: (actor: Actor) => boolean): void {
    const stale = this.drawn;
    this.drawn = new Map();
    for (const actor of scene.actors.values()) {
      if (!actor.surface) continue;
      const mesh = stale.get(actor.surface) ?? meshOf(actor.surface, !actor.body);
      if (!stale.delete(actor.surface)) this.group.add(mesh);
      this.drawn.set(actor.surface, mesh);
      mesh.visible = isDrawn(actor);
      mesh.position.copy(actor.position);
      if (actor.turn) mesh.quaternion.copy(actor.turn);
      mesh.material.color.setHex(actor.colour);
    }
    for (const mesh of stale.values()) {
      mesh.removeFromParent().geometry.dispose();
      mesh.material.dispose();
    }
  }
}
