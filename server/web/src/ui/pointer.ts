import { Box2, Vector2 } from "three";
import type { Hit } from "../camera/sight";
import type { Stage } from "../draw/stage";
import { h, setText } from "./dom";

/** A press that moves less than this is a click. */
const clickPixels = 6;

function describe({ actor, point }: Hit): string {
  const place = point
    .toArray()
    .map((axis) => axis.toFixed(2))
    .join(", ");
  return actor ? `${actor.player?.name ?? actor.type} #${actor.id} · ${place}` : place;
}

/** Says what the mouse is over, and can take clicks from the game. */
export class WorldPointer {
  readonly element = h("div", { class: "pointed chip", hidden: true });

  private take?: (hit: Hit) => boolean;

  /** Unless `always`, it speaks only while it takes clicks. */
  constructor(
    private readonly stage: Stage,
    always: boolean,
  ) {
    const { surface, element } = stage;
    surface.addEventListener("pointermove", ({ offsetX, offsetY, buttons }) => {
      const hit =
        (always || this.take) && buttons === 0 ? stage.point(offsetX, offsetY) : undefined;
      this.element.hidden = !hit;
      if (hit) setText(this.element, describe(hit));
    });
    surface.addEventListener("pointerleave", () => (this.element.hidden = true));
    // Cancelling this also cancels the mouse events that the game would hear.
    element.addEventListener("pointerdown", (event) => this.press(event), true);
  }

  /** Gives `take` each click, or each actor in a dragged box, for as long as it gives true. */
  point(take?: (hit: Hit) => boolean): void {
    this.take = take;
    this.stage.element.classList.toggle("pointing", take !== undefined);
    this.element.hidden = true;
  }

  private press(event: PointerEvent): void {
    const { stage } = this;
    if (!this.take || event.target !== stage.surface) return;
    event.preventDefault();
    stage.surface.setPointerCapture(event.pointerId);
    const boxTo = (other: PointerEvent): Box2 =>
      new Box2().setFromPoints(
        [event, other].map(({ offsetX, offsetY }) => new Vector2(offsetX, offsetY)),
      );
    const band = stage.element.appendChild(h("div", { class: "band" }));
    const drag = new AbortController();
    const { signal } = drag;
    signal.addEventListener("abort", () => band.remove());
    stage.surface.addEventListener("lostpointercapture", () => drag.abort(), { signal });
    stage.surface.addEventListener(
      "pointermove",
      (moved) => {
        const { min, max } = boxTo(moved);
        band.style.inset = `${min.y}px calc(100% - ${max.x}px) calc(100% - ${max.y}px) ${min.x}px`;
      },
      { signal },
    );
    stage.surface.addEventListener("pointerup", (lifted) => this.choose(boxTo(lifted)), { signal });
  }

  private choose(box: Box2): void {
    const hits =
      box.min.distanceTo(box.max) < clickPixels
        ? [this.stage.point(box.min.x, box.min.y) ?? []].flat()
        : this.stage.within(box).map((actor) => ({ actor, point: actor.position }));
    if (!hits.every((hit) => this.take?.(hit))) this.point();
  }
}
