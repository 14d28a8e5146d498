import {
  Box3,
  Box3Helper,
  MathUtils,
  PerspectiveCamera,
  Raycaster,
  Vector2,
  WebGLRenderer,
} from "three";
import { boundsOf, boxOf, rotationOf, sweep, type View } from "../camera/geometry";
import type { Scene } from "../state/scene";
import { h } from "../ui/dom";
import { Bodies } from "./bodies";
import { Environment } from "./environment";
import { Meshes } from "./meshes";
import { Overlay } from "./overlay";
import { type Pane, wholeScreen } from "./pane";

/** `?fps=N` and `?plain` spare a battery, or a machine that draws in software. */
const options = new URLSearchParams(location.search);
const frameMilliseconds = 1000 / (Number(options.get("fps")) || 1000);
const isFine = !options.has("plain");

function createRenderer(canvas: HTMLCanvasElement): WebGLRenderer | undefined {
  const context = canvas.getContext("webgl2", { antialias: isFine, alpha: false });
  if (!context) return undefined;
  const renderer = new WebGLRenderer({ canvas, context });
  renderer.shadowMap.enabled = isFine;
  renderer.setScissorTest(true);
  return renderer;
}

/** The picture of a scene, in up to four panes. */
export class Stage {
  /** Takes the keys, the mouse and touches. */
  readonly surface = h("canvas", { tabindex: 0, role: "application", "aria-label": "The match" });
  readonly element = h("div", { class: "stage" }, this.surface);

  private readonly renderer = createRenderer(this.surface);
  private readonly environment = new Environment();
  private readonly bodies = new Bodies();
  private readonly meshes = new Meshes();
  private readonly outline = new Box3Helper(new Box3(), 0xffffff);
  private readonly camera = new PerspectiveCamera();
  private readonly overlays: Overlay[] = [];
  private drawn?: { scene: Scene; panes: Pane[]; key: string };

  /** Calls `onFrame` with the seconds since its last call, until `signal` aborts. */
  constructor(signal: AbortSignal, onFrame: (seconds: number) => void) {
    this.environment.add(this.bodies.group, this.meshes.group, this.outline);
    if (!this.renderer) {
      this.element.append(
        h("p", { class: "no-webgl" }, "This browser has no WebGL 2 to draw with."),
      );
    }
    this.surface.addEventListener("webglcontextrestored", () => (this.drawn = undefined));

    let last = performance.now();
    const frame = (): void => {
      if (signal.aborted) return;
      requestAnimationFrame(frame);
      const elapsed = performance.now() - last;
      if (elapsed < frameMilliseconds) return;
      last += elapsed;
      onFrame(Math.min(elapsed / 1000, 1));
    };
    requestAnimationFrame(frame);
    signal.addEventListener("abort", () => {
      this.renderer?.dispose();
      this.renderer?.forceContextLoss();
    });
  }

  /** Does nothing if the picture would be the same as the last. */
  draw(scene: Scene, panes: Pane[], outlined = 0): void {
    const { clientWidth: width, clientHeight: height } = this.surface;
    const ratio = Math.min(devicePixelRatio, 2);
    const key = JSON.stringify([width, height, ratio, outlined, panes]);
    if (width * height === 0 || (scene === this.drawn?.scene && key === this.drawn.key)) return;
    this.drawn = { scene, panes, key };

    const { renderer, camera, overlays } = this;
    if (
      this.surface.width !== Math.floor(width * ratio) ||
      this.surface.height !== Math.floor(height * ratio)
    ) {
      renderer?.setDrawingBufferSize(width, height, ratio);
    }
    for (const overlay of overlays.splice(panes.length)) overlay.element.remove();
    const chosen = scene.actors.get(outlined);
    if (chosen?.body) boxOf(chosen, chosen.body, this.outline.box).expandByScalar(0.08);

    const bounds = boundsOf(scene);
    panes.forEach((pane, index) => {
      const [x, y, across, down] = pane.viewport ?? wholeScreen;
      const area = [x * width, (1 - y - down) * height, across * width, down * height] as const;
      this.aim(pane.view, area[2] / area[3], bounds);
      this.outline.visible = chosen?.body !== undefined && outlined !== pane.view.inside;
      this.bodies.show(scene, bounds, pane.view.inside);
      this.meshes.show(scene, pane.view.inside);
      this.environment.light(bounds, camera.position);
      renderer?.setViewport(...area);
      renderer?.setScissor(...area);
      renderer?.render(this.environment, camera);

      const overlay = (overlays[index] ??= new Overlay());
      if (!overlay.element.isConnected)
        (overlays[index - 1]?.element ?? this.surface).after(overlay.element);
      overlay.show(scene, pane, camera);
    });
  }

  /** The actor under a point of the surface, when it shows one pane. */
  pick(x: number, y: number): number | undefined {
    if (!this.drawn) return undefined;
    const { clientWidth: width, clientHeight: height } = this.surface;
    const caster = new Raycaster();
    caster.setFromCamera(new Vector2((2 * x) / width - 1, 1 - (2 * y) / height), this.camera);
    const inside = this.drawn.panes[0]?.view.inside;
    return sweep(this.drawn.scene, caster.ray, 0, ({ id }, body) => id !== inside && !body.hidden)
      ?.actor.id;
  }

  private aim(view: View, aspect: number, bounds: Box3): void {
    const { camera } = this;
    const widening = Math.max(1, view.leastAspect / aspect);
    const gap = bounds.distanceToPoint(view.position);
    camera.position.copy(view.position);
    camera.rotation.copy(rotationOf(view));
    camera.fov = MathUtils.radToDeg(2 * Math.atan(Math.tan(view.fieldOfView / 2) * widening));
    camera.aspect = aspect;
    camera.near = Math.max(0.05, gap / 4);
    camera.far = gap + bounds.min.distanceTo(bounds.max) + 10;
    camera.updateProjectionMatrix();
    camera.updateMatrixWorld();
  }
}
