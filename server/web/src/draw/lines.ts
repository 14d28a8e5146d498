import {
  BufferGeometry,
  Color,
  Float32BufferAttribute,
  LineBasicMaterial,
  LineSegments,
  type Vector3,
} from "three";

/** Lines to draw over a scene, through all that is in the way. */
export class Sketch {
  readonly ends: number[] = [];
  readonly colours: number[] = [];

  private readonly colour = new Color();

  get count(): number {
    return this.ends.length / 6;
  }

  add(from: Vector3, to: Vector3, colour: number): void {
    const { r, g, b } = this.colour.setHex(colour);
    this.ends.push(from.x, from.y, from.z, to.x, to.y, to.z);
    this.colours.push(r, g, b, r, g, b);
  }
}

export class Lines extends LineSegments {
  private shown?: Sketch;

  constructor() {
    super(
      new BufferGeometry(),
      new LineBasicMaterial({ vertexColors: true, depthTest: false, transparent: true }),
    );
    this.frustumCulled = false;
    this.renderOrder = 1;
  }

  show(sketch?: Sketch): void {
    this.visible = Boolean(sketch?.count);
    if (!sketch || sketch === this.shown) return;
    this.shown = sketch;
    this.geometry.dispose();
    this.geometry = new BufferGeometry()
      .setAttribute("position", new Float32BufferAttribute(sketch.ends, 3))
      .setAttribute("color", new Float32BufferAttribute(sketch.colours, 3));
  }
}
