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

/** Asked of a canvas of its own, since a context's options cannot be changed. */
function hasGpu(): boolean {
  const probe = document
    .createElement("canvas")
    .getContext("webgl2", { failIfMajorPerformanceCaveat: true });
  const info = probe?.getExtension("WEBGL_debug_renderer_info");
  const name = String(probe?.getParameter(info?.UNMASKED_RENDERER_WEBGL ?? probe.RENDERER));
  probe?.getExtension("WEBGL_lose_context")?.loseContext();
  return probe !== null && !/swiftshader|llvmpipe|software|basic render/i.test(name);
}

/** The best that this browser can do well, unless the address says `?plain` or `?fine`. */
export function painterFor(canvas: HTMLCanvasElement, options: URLSearchParams): Painter {
  const isFine = options.has("fine") || (!options.has("plain") && hasGpu());
  const context = canvas.getContext("webgl2", { alpha: false, antialias: isFine });
  return context
    ? new GlPainter(isFine ? "fine" : "plain", canvas, context)
    : new Rasteriser(canvas);
}
