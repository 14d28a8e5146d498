// The glTF models that a game gives its classes.

import {
  type BufferGeometry,
  Group,
  LoadingManager,
  type Material,
  Mesh,
  Quaternion,
  Vector3,
} from "three";
import { GLTFLoader } from "three/examples/jsm/loaders/GLTFLoader.js";
import { gameAddress } from "../state/facts";
import type { Actor, Scene } from "../state/scene";
import { Batch } from "./batch";

type Piece = Mesh<BufferGeometry, Material | Material[]>;

/** By class. One that is still on its way, or that failed, is not among them. */
export type ModelShelf = Map<string, Piece[]>;

/** A material of this name takes its actor's colour. */
const tinted = "tint";
const [up, unscaled] = [new Vector3(0, 1, 0), new Vector3(1, 1, 1)];

/** Throws, with a reason for people. */
export async function loadModel(game: string, type: string): Promise<Piece[]> {
  const response = await fetch(gameAddress(game, { model: type }));
  if (!response.ok) throw new Error(((await response.json()) as { error: string }).error);
  let outside: string | undefined;
  const manager = new LoadingManager().setURLModifier((url) => {
    if (/^(blob|data):/.test(url)) return url;
    outside = url;
    return "data:,";
  });
  const parsing = new GLTFLoader(manager).parseAsync(await response.arrayBuffer(), "");
  const [parsed] = await Promise.allSettled([parsing]);
  if (outside) throw new Error(`it needs the file ${outside}; export it as one .glb`);
  if (parsed.status === "rejected")
    throw new Error(`it cannot be read as glTF (${String(parsed.reason)})`);

  // A glTF model faces +Z, and an actor -Z.
  const { scene } = parsed.value;
  scene.rotateY(Math.PI).updateMatrixWorld();
  const pieces: Piece[] = [];
  scene.traverse((node) => {
    if (!(node instanceof Mesh)) return;
    const { geometry, material, matrixWorld } = node as Piece;
    pieces.push(new Mesh(geometry.clone().applyMatrix4(matrixWorld), material));
    // There are no reflections, without which metal is black.
    for (const one of [material].flat()) if ("metalness" in one) one.metalness = 0;
  });
  if (pieces.length === 0) throw new Error("it holds no mesh");
  return pieces;
}

export class Models {
  readonly group = new Group();

  private readonly batches = new Map<Piece, Batch>();

  constructor(private readonly shelf: ModelShelf) {}

  show(scene: Scene, isDrawn: (actor: Actor) => boolean): void {
    for (const batch of this.batches.values()) batch.clear();
    for (const actor of scene.actors.values()) {
      const pieces = this.shelf.get(actor.type);
      if (!pieces || !isDrawn(actor)) continue;
      const turn = actor.turn ?? new Quaternion().setFromAxisAngle(up, actor.yaw);
      for (const piece of pieces) {
        const batch =
          this.batches.get(piece) ?? new Batch(this.group, piece.geometry, piece.material);
        this.batches.set(piece, batch);
        const takesColour = [piece.material].flat()[0]?.name.toLowerCase() === tinted;
        batch.add(actor.position, unscaled, takesColour ? actor.colour : 0xffffff, turn);
      }
    }
  }
}
