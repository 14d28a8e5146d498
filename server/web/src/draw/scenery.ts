import { type Box3, Group } from "three";
import type { Actor } from "../state/scene";
import { Bodies } from "./bodies";
import { Flashes } from "./flashes";
import { Lines } from "./lines";
import { Meshes } from "./meshes";
import { Models, type ModelShelf } from "./models";
import type { Picture } from "./pane";

/** All that one picture puts in the world. */
export class Scenery extends Group {
  private readonly bodies: Bodies;
  private readonly models: Models;
  private readonly meshes = new Meshes();
  private readonly flashes = new Flashes();
  private readonly lines = new Lines();

  constructor(
    private readonly shelf: ModelShelf,
    coarse: boolean,
  ) {
    super();
    this.bodies = new Bodies(coarse);
    this.models = new Models(shelf);
    this.add(
      this.bodies.group,
      this.models.group,
      this.meshes.group,
      this.flashes.group,
      this.lines,
    );
  }

  /** The actor `except` is left out. */
  show({ scene, flashes, sketch }: Picture, bounds: Box3, except?: number): void {
    const isDrawn = ({ id, hidden }: Actor): boolean => !hidden && id !== except;
    const isBare = (actor: Actor): boolean => isDrawn(actor) && !this.shelf.has(actor.type);
    this.bodies.show(scene, bounds, isBare);
    this.meshes.show(scene, isBare);
    this.models.show(scene, isDrawn);
    this.flashes.show(flashes);
    this.lines.show(sketch);
  }
}
