import type { Hit } from "../camera/sight";
import type { Stage } from "../draw/stage";
import { h, setText } from "./dom";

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

  /** Has clicks go to `take`, for as long as that gives true. With nothing, they are the game's again. */
  point(take?: (hit: Hit) => boolean): void {
    this.take = take;
    this.stage.element.classList.toggle("pointing", take !== undefined);
    this.element.hidden = true;
  }

  private press(event: PointerEvent): void {
    if (!this.take || event.target !== this.stage.surface) return;
    event.preventDefault();
    const hit = this.stage.point(event.offsetX, event.offsetY);
    if (hit && !this.take(hit)) this.point();
  }
}
