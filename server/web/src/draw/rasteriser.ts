// Draws a three.js scene with no WebGL, as a browser with no GPU may have none: flat colours, a
// depth buffer, and few pixels.

import {
  type BufferGeometry,
  Color,
  FrontSide,
  Frustum,
  InstancedMesh,
  LineSegments,
  type Material,
  Matrix4,
  Mesh,
  MeshBasicMaterial,
  type PerspectiveCamera,
  type Scene,
  Sphere,
  Triangle,
  Vector3,
} from "three";
import { towardsSun } from "./environment";
import type { Area, Painter } from "./painter";

type Drawn = Mesh<BufferGeometry, Material & { color?: Color }>;

/** On the screen, with its nearness (1 / depth) and where it is over the ground, times that. */
interface Corner {
  x: number;
  y: number;
  near: number;
  east: number;
  south: number;
}

const mostPixels = 560 * 350;
const white = new Color();
const skyColours = [new Color(0x2a4470), new Color(0x9db0c9), new Color(0x141a28)] as const;

function pixelOf(colour: Color): number {
  const hex = colour.getHex();
  return 0xff000000 | ((hex & 0xff) << 16) | (hex & 0xff00) | (hex >> 16);
}

/** The part of a polygon that lies beyond a camera's near plane. */
function clipped(points: Vector3[], depthOf: (point: Vector3) => number): Vector3[] {
  return points.flatMap((point, index) => {
    const next = points[(index + 1) % points.length] ?? point;
    const [here, there] = [depthOf(point), depthOf(next)];
    const crossing =
      here < 0 !== there < 0 ? [point.clone().lerp(next, here / (here - there))] : [];
    return here < 0 ? crossing : [point, ...crossing];
  });
}

/** One pane's pixels, as seen from one camera. */
class Frame {
  readonly image: ImageData;

  private readonly pixels: Uint32Array;
  private readonly nearness: Float32Array;
  private readonly toClip = new Matrix4();
  private readonly frustum = new Frustum();
  private readonly ahead = new Vector3();

  constructor(
    private readonly camera: PerspectiveCamera,
    width: number,
    height: number,
  ) {
    this.image = new ImageData(width, height);
    this.pixels = new Uint32Array(this.image.data.buffer);
    this.nearness = new Float32Array(width * height);
    this.toClip.multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse);
    this.frustum.setFromProjectionMatrix(this.toClip);
    camera.getWorldDirection(this.ahead);
    const [high, horizon, low] = skyColours;
    for (let y = 0; y < height; ++y) {
      const rise = new Vector3(0, 1 - (2 * y) / height, 1)
        .unproject(camera)
        .sub(camera.position)
        .normalize().y;
      const colour = rise < 0 ? low : horizon.clone().lerp(high, Math.min(1, 3 * rise));
      this.pixels.fill(pixelOf(colour), y * width, (y + 1) * width);
    }
  }

  /** A polygon's corners on the screen, or a line's. */
  project(points: Vector3[]): Corner[] {
    const { camera, ahead, image } = this;
    const origin = ahead.dot(camera.position);
    const gap = (point: Vector3): number => ahead.dot(point) - origin - camera.near;
    const screen = new Vector3();
    return (points.every((point) => gap(point) >= 0) ? points : clipped(points, gap)).map(
      (point) => {
        const near = 1 / (gap(point) + camera.near);
        screen.copy(point).applyMatrix4(this.toClip);
        const [x, y] = [((1 + screen.x) * image.width) / 2, ((1 - screen.y) * image.height) / 2];
        return { x, y, near, east: point.x * near, south: point.z * near };
      },
    );
  }

  addShape({ geometry, material }: Drawn, place: Matrix4, tint: Color): void {
    if (!geometry.boundingSphere) geometry.computeBoundingSphere();
    const bounds = (geometry.boundingSphere ?? new Sphere()).clone().applyMatrix4(place);
    if (!this.frustum.intersectsSphere(bounds)) return;
    const { index, attributes } = geometry;
    const positions = geometry.getAttribute("position");
    const face = new Triangle();
    const corners = [face.a, face.b, face.c];
    const [normal, sight, colour] = [new Vector3(), new Vector3(), new Color()];
    for (let first = 0; first < (index ?? positions).count; first += 3) {
      const vertex = (offset: number): number => index?.getX(first + offset) ?? first + offset;
      corners.forEach((corner, at) =>
        corner.fromBufferAttribute(positions, vertex(at)).applyMatrix4(place),
      );
      const faces = face.getNormal(normal).dot(sight.subVectors(this.camera.position, face.a)) > 0;
      if (!faces && material.side === FrontSide) continue;
      const light =
        material instanceof MeshBasicMaterial
          ? 1
          : 0.55 + 0.7 * Math.max(0, (faces ? 1 : -1) * normal.dot(towardsSun));
      if (attributes.color) colour.fromBufferAttribute(attributes.color, vertex(0));
      else colour.copy(white);
      colour
        .multiply(material.color ?? white)
        .multiply(tint)
        .multiplyScalar(light);
      const even = pixelOf(colour);
      // Squares of a metre show motion over a floor.
      const odd =
        material.userData.gridded && Math.abs(normal.y) > 0.7
          ? pixelOf(colour.multiplyScalar(0.85))
          : even;
      const [a, ...others] = this.project(corners);
      others.reduce<Corner | undefined>((b, c) => {
        if (a && b) this.fill(a, b, c, even, odd, material.transparent);
        return c;
      }, undefined);
    }
  }

  /** What can be seen through takes every other pixel. */
  private fill(a: Corner, b: Corner, c: Corner, even: number, odd: number, sparse: boolean): void {
    const { pixels, nearness } = this;
    const { width, height } = this.image;
    const area = (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
    const [left, right] = [
      Math.max(0, Math.round(Math.min(a.x, b.x, c.x))),
      Math.min(width, Math.round(Math.max(a.x, b.x, c.x))),
    ];
    const [top, bottom] = [
      Math.max(0, Math.round(Math.min(a.y, b.y, c.y))),
      Math.min(height, Math.round(Math.max(a.y, b.y, c.y))),
    ];
    for (let y = top; y < bottom; ++y) {
      for (let x = left; x < right; ++x) {
        const dx = x + 0.5 - a.x;
        const dy = y + 0.5 - a.y;
        const ofB = (dx * (c.y - a.y) - dy * (c.x - a.x)) / area;
        const ofC = (dy * (b.x - a.x) - dx * (b.y - a.y)) / area;
        const ofA = 1 - ofB - ofC;
        if (!(ofA >= 0 && ofB >= 0 && ofC >= 0) || (sparse && (x + y) & 1)) continue;
        const near = ofA * a.near + ofB * b.near + ofC * c.near;
        if (near <= (nearness[y * width + x] ?? 0)) continue;
        nearness[y * width + x] = near;
        const east = (ofA * a.east + ofB * b.east + ofC * c.east) / near;
        const south = (ofA * a.south + ofB * b.south + ofC * c.south) / near;
        pixels[y * width + x] = (Math.floor(east) + Math.floor(south)) & 1 ? odd : even;
      }
    }
  }
}

export class Rasteriser implements Painter {
  readonly kind = "bare";

  constructor(private readonly canvas: HTMLCanvasElement) {}

  ratioFor(width: number, height: number): number {
    return Math.min(devicePixelRatio, Math.sqrt(mostPixels / (width * height)));
  }

  paint(scene: Scene, camera: PerspectiveCamera, [left, top, width, height]: Area): number {
    const context = this.canvas.getContext("2d");
    if (!context || width * height === 0) return 0;
    const frame = new Frame(camera, width, height);
    const [place, tint] = [new Matrix4(), new Color()];
    const lines: BufferGeometry[] = [];
    scene.updateMatrixWorld();
    scene.traverseVisible((node) => {
      if (node instanceof InstancedMesh) {
        for (let index = 0; index < node.count; ++index) {
          node.getMatrixAt(index, place);
          node.getColorAt(index, tint);
          frame.addShape(node as Drawn, place, tint);
        }
      } else if (node instanceof Mesh) {
        frame.addShape(node as Drawn, node.matrixWorld, white);
      } else if (node instanceof LineSegments) {
        lines.push(node.geometry as BufferGeometry);
      }
    });
    context.putImageData(frame.image, left, top);

    context.save();
    context.translate(left, top);
    context.beginPath();
    context.rect(0, 0, width, height);
    context.clip();
    for (const geometry of lines) this.stroke(context, frame, geometry);
    context.restore();
    return 1;
  }

  dispose(): void {
    this.canvas.width = this.canvas.height = 0;
  }

  private stroke(context: CanvasRenderingContext2D, frame: Frame, geometry: BufferGeometry): void {
    const [ends, colours] = [geometry.getAttribute("position"), geometry.getAttribute("color")];
    for (let first = 0; first < ends.count; first += 2) {
      context.beginPath();
      const points = [first, first + 1].map((end) => new Vector3().fromBufferAttribute(ends, end));
      for (const { x, y } of frame.project(points)) context.lineTo(x, y);
      context.strokeStyle = new Color().fromBufferAttribute(colours, first).getStyle();
      context.stroke();
    }
  }
}
