import { Vector3 } from "three";
import { caption } from "../input/bindings";
import type { HelpRows } from "../ui/help";
import type { FreeCamera } from "./free";

const radiansPerPixel = 0.006;
const stepPerPixel = 0.0012;
const stepsPerSecond = 0.6;

/** A press that moves less than this is a click. */
const clickPixels = 5;

const directions = new Map([
  ["KeyW", new Vector3(0, 0, -1)],
  ["KeyS", new Vector3(0, 0, 1)],
  ["KeyA", new Vector3(-1, 0, 0)],
  ["KeyD", new Vector3(1, 0, 0)],
  ["KeyQ", new Vector3(0, -1, 0)],
  ["KeyE", new Vector3(0, 1, 0)],
]);
const turns = new Map([
  ["KeyZ", 1],
  ["KeyX", -1],
]);
const zooms = new Map([
  ["KeyR", -1],
  ["KeyF", 1],
]);

export function flightHelp(caps: ReadonlyMap<string, string>): HelpRows {
  const keys = (...letters: string[]): string[] =>
    letters.map((letter) => caption(`Key${letter}`, caps));
  return [
    ["Next camera", keys("C")],
    ["Orbit", ["Drag", ...keys("Z", "X")]],
    ["Move", ["Right drag", "Two fingers", ...keys("W", "A", "S", "D")]],
    ["Rise, sink", keys("E", "Q")],
    ["Zoom", ["Wheel", "Pinch", ...keys("R", "F")]],
  ];
}

export interface FlightListener {
  /** The user has taken hold of the camera. */
  flown(): void;
  clicked(x: number, y: number): void;
}

/** Flies a free camera by mouse, touch and keys. */
export class Flight {
  private readonly keys = new Set<string>();
  private readonly pointers = new Map<number, PointerEvent>();
  private dragged = 0;

  constructor(
    surface: HTMLElement,
    private readonly camera: FreeCamera,
    private readonly listener: FlightListener,
  ) {
    surface.addEventListener("keydown", ({ code, ctrlKey, metaKey }) => {
      const flies = directions.has(code) || turns.has(code) || zooms.has(code);
      if (metaKey) this.keys.clear();
      else if (flies && !ctrlKey) this.keys.add(code);
    });
    surface.addEventListener("keyup", ({ code }) => this.keys.delete(code));
    surface.addEventListener("blur", () => this.keys.clear());
    surface.addEventListener("contextmenu", (event) => event.preventDefault());
    surface.addEventListener("wheel", (event) => {
      event.preventDefault();
      camera.zoom(1.15 ** Math.sign(event.deltaY));
      listener.flown();
    });
    surface.addEventListener("pointerdown", (event) => {
      surface.setPointerCapture(event.pointerId);
      this.pointers.set(event.pointerId, event);
      this.dragged = 0;
    });
    surface.addEventListener("pointermove", (event) => this.drag(event));
    surface.addEventListener("pointercancel", ({ pointerId }) => this.pointers.delete(pointerId));
    surface.addEventListener("pointerup", ({ pointerId, offsetX, offsetY }) => {
      if (this.pointers.delete(pointerId) && this.dragged < clickPixels) {
        listener.clicked(offsetX, offsetY);
      }
    });
  }

  update(seconds: number): void {
    for (const key of this.keys) {
      const direction = directions.get(key);
      if (direction) this.camera.move(direction.clone().multiplyScalar(stepsPerSecond * seconds));
      this.camera.turn((turns.get(key) ?? 0) * 1.5 * seconds, 0);
      this.camera.zoom(3 ** ((zooms.get(key) ?? 0) * seconds));
      this.listener.flown();
    }
  }

  private drag(event: PointerEvent): void {
    const last = this.pointers.get(event.pointerId);
    if (!last) return;
    this.pointers.set(event.pointerId, event);
    const [x, y] = [event.clientX - last.clientX, event.clientY - last.clientY];
    this.dragged += Math.hypot(x, y);
    if (this.dragged < clickPixels) return;

    const other = [...this.pointers.values()].find((pointer) => pointer !== event);
    if (other) {
      const gap = (to: PointerEvent): number =>
        Math.max(1, Math.hypot(to.clientX - other.clientX, to.clientY - other.clientY));
      this.camera.zoom(gap(last) / gap(event));
    }
    if (other || event.buttons !== 1 || event.shiftKey) {
      this.camera.move(new Vector3(-x, 0, -y).multiplyScalar(stepPerPixel));
    } else {
      this.camera.turn(-x * radiansPerPixel, -y * radiansPerPixel);
    }
    this.listener.flown();
  }
}
