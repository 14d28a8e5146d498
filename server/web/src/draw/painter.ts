// The way that pictures get on to the canvas: by a GPU, by WebGL in software, or by our own code.

import { type PerspectiveCamera, type Scene, WebGLRenderer } from "three";
import { Rasteriser } from "./rasteriser";

/** Left, top, width and height, in the canvas's own pixels. */
export type Area = readonly [number, number, number, number];

export interface Painter {
  readonly kind: "fine" | "plain" | "bare";
  /** How many of the canvas's pixels to spend on a CSS pixel. */
  ratioFor(width: number, height: number): number;
  /** Gives the number of draw calls. */
  paint(scene: Scene, camera: PerspectiveCamera, area: Area): number;
  dispose(): void;
}

/** With no GPU, each pixel costs processor time. */
const mostPlainPixels = 800 * 500;

class GlPainter implements Painter {
  private readonly renderer: WebGLRenderer;

  constructor(
    readonly kind: "fine" | "plain",
    private readonly canvas: HTMLCanvasElement,
    context: WebGL2RenderingContext,
  ) {
    this.renderer = new WebGLRenderer({ canvas, context });
    this.renderer.shadowMap.enabled = kind === "fine";
    this.renderer.setScissorTest(true);
  }

  ratioFor(width: number, height: number): number {
    const most = this.kind === "fine" ? 2 : Math.sqrt(mostPlainPixels / (width * height));
    return Math.min(devicePixelRatio, most);
  }

  paint(scene: Scene, camera: PerspectiveCamera, [left, top, width, height]: Area): number {
    const { renderer } = this;
    const area = [left, this.canvas.height - top - height, width, height] as const;
    renderer.setViewport(...area);
    renderer.setScissor(...area);
    renderer.render(scene, camera);
    return renderer.info.render.calls;
  }

  dispose(): void {
    this.renderer.dispose();
    this.renderer.forceContextLoss();
  }
}

/** The best that this browser can do well, unless the address says `?plain` or `?fine`. */
export function painterFor(canvas: HTMLCanvasElement, options: URLSearchParams): Painter {
  const fine =
    !options.has("plain") &&
    canvas.getContext("webgl2", {
      alpha: false,
      failIfMajorPerformanceCaveat: !options.has("fine"),
    });
  if (fine) return new GlPainter("fine", canvas, fine);
  const plain = canvas.getContext("webgl2", { alpha: false, antialias: false });
  return plain ? new GlPainter("plain", canvas, plain) : new Rasteriser(canvas);
}
