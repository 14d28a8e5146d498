import {
  type Box2,
  type Box3,
  MathUtils,
  PerspectiveCamera,
  Plane,
  Raycaster,
  Vector2,
  Vector3,
} from "three";
import { boundsOf, rotationOf, type View } from "../camera/geometry";
import { firstHit, type Hit } from "../camera/sight";
import type { Actor } from "../state/scene";
import { h } from "../ui/dom";
import { Environment } from "./environment";
import { loadModel, type ModelShelf } from "./models";
import { Overlay } from "./overlay";
import { painterFor } from "./painter";
import { type Picture, wholeScreen } from "./pane";
import { Scenery } from "./scenery";

/** `?fps=N` spares a battery. */
const options = new URLSearchParams(location.search);
const frameMilliseconds = 1000 / (Number(options.get("fps")) || 1000);
const ground = new Plane(new Vector3(0, 1, 0));

function aim(camera: PerspectiveCamera, view: View, aspect: number, bounds: Box3): void {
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

/** The picture of a scene or two, in up to four panes. */
export class Stage {
  /** Takes the keys, the mouse and touches. */
  readonly surface = h("canvas", { tabindex: 0, role: "application", "aria-label": "The match" });
  private readonly remarks = h("div", { class: "remarks", role: "status" });
  readonly element = h("div", { class: "stage" }, this.surface, this.remarks);

  private readonly painter = painterFor(this.surface, options);
  private readonly environment = new Environment();
  private readonly models: ModelShelf = new Map();
  private readonly requested = new Set<string>();
  private readonly sceneries: Scenery[] = [];
  private readonly slots: { overlay: Overlay; camera: PerspectiveCamera }[] = [];
  private drawn: Picture[] = [];
  private drawnKey = "";

  /** Calls `onFrame` with the seconds since its last call, until `signal` aborts. */
  constructor(signal: AbortSignal, onFrame: (seconds: number) => void) {
    this.element.dataset.painter = this.painter.kind;
    this.surface.addEventListener("webglcontextrestored", () => (this.drawnKey = ""));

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
    signal.addEventListener("abort", () => this.painter.dispose());
  }

  /** Until a class's model has come, or if it cannot, its actors are drawn as their colliders. */
  useModels(game: string, types: string[]): void {
    for (const type of types.filter((one) => !this.requested.has(one))) {
      this.requested.add(type);
      loadModel(game, type).then(
        (pieces) => this.models.set(type, pieces),
        (error: unknown) => {
          const text = `${type} is drawn as its collider, and not its model: ${(error as Error).message}`;
          const remark = this.remarks.appendChild(h("p", { class: "chip" }, text));
          remark.addEventListener("animationend", () => remark.remove());
        },
      );
    }
  }

  /** Does nothing if it would all look the same as the last time. */
  draw(pictures: Picture[]): void {
    const { surface, painter, environment } = this;
    const { clientWidth, clientHeight } = surface;
    if (clientWidth * clientHeight === 0) return;
    const ratio = painter.ratioFor(clientWidth, clientHeight);
    const [width, height] = [Math.ceil(clientWidth * ratio), Math.ceil(clientHeight * ratio)];
    const key = JSON.stringify([
      width,
      height,
      this.models.size,
      pictures.map(({ panes, flashes }) => [panes, flashes]),
    ]);
    const isSame = ({ scene, sketch }: Picture, at: number): boolean =>
      scene === this.drawn[at]?.scene && sketch === this.drawn[at].sketch;
    if (key === this.drawnKey && pictures.every(isSame)) return;
    [this.drawn, this.drawnKey] = [pictures, key];
    if (surface.width !== width || surface.height !== height)
      Object.assign(surface, { width, height });

    let [used, calls] = [0, 0];
    pictures.forEach((picture, index) => {
      const scenery = (this.sceneries[index] ??= new Scenery(this.models, painter.kind !== "fine"));
      const bounds = boundsOf(picture.scene);
      environment.add(scenery);
      for (const pane of picture.panes) {
        const [x, y, across, down] = pane.viewport ?? wholeScreen;
        const [left, top] = [Math.round(x * width), Math.round(y * height)];
        const size = [
          Math.round((x + across) * width) - left,
          Math.round((y + down) * height) - top,
        ] as const;
        const { overlay, camera } = this.slot(used++);
        aim(camera, pane.view, (across * clientWidth) / (down * clientHeight), bounds);
        scenery.show(picture, bounds, pane.view.inside);
        environment.light(bounds, camera.position);
        calls += painter.paint(environment, camera, [left, top, ...size]);
        overlay.show(picture, pane, camera);
      }
      environment.remove(scenery);
    });
    for (const { overlay } of this.slots.splice(used)) overlay.element.remove();
    // For scripts that drive the page.
    Object.assign(this.element.dataset, {
      calls,
      models: this.models.size,
      flashes: pictures[0]?.flashes.length,
      lines: pictures[0]?.sketch?.count ?? 0,
    });
  }

  /** What lies under a point of the surface, or else the ground there. */
  point(x: number, y: number): Hit | undefined {
    const all = this.drawn.flatMap(({ scene, panes }) => panes.map((pane) => ({ scene, pane })));
    for (const [index, { scene, pane }] of all.entries()) {
      const [left, top, across, down] = pane.viewport ?? wholeScreen;
      const at = new Vector2(
        (2 * (x / this.surface.clientWidth - left)) / across - 1,
        1 - (2 * (y / this.surface.clientHeight - top)) / down,
      );
      if (Math.abs(at.x) > 1 || Math.abs(at.y) > 1) continue;
      const caster = new Raycaster();
      caster.setFromCamera(at, this.slot(index).camera);
      const point = caster.ray.intersectPlane(ground, new Vector3());
      return (
        firstHit(scene, caster.ray, ({ id }) => id !== pane.view.inside) ??
        (point ? { point } : undefined)
      );
    }
    return undefined;
  }

  /** The actors whose places are drawn within a box of the surface, in the first pane. */
  within(box: Box2): Actor[] {
    const [picture] = this.drawn;
    const [left, top, across, down] = picture?.panes[0]?.viewport ?? wholeScreen;
    const size = new Vector2(this.surface.clientWidth, this.surface.clientHeight);
    return [...(picture?.scene.actors.values() ?? [])].filter(({ position, hidden }) => {
      const { x, y, z } = position.clone().project(this.slot(0).camera);
      const at = new Vector2(left + (across * (1 + x)) / 2, top + (down * (1 - y)) / 2);
      return !hidden && Math.abs(z) < 1 && box.containsPoint(at.multiply(size));
    });
  }

  private slot(index: number): Stage["slots"][number] {
    const slot = (this.slots[index] ??= {
      overlay: new Overlay(),
      camera: new PerspectiveCamera(),
    });
    if (!slot.overlay.element.isConnected) this.remarks.before(slot.overlay.element);
    return slot;
  }
}
