// On-screen controls for a game's touch layout. They set actions by name.

import { sentence } from "../state/readings";
import { type Child, h } from "../ui/dom";
import type { HelpRows } from "../ui/help";
import { icon, type IconName } from "../ui/icons";
import { type Bindings, playerOf } from "./bindings";
import { settle } from "./gamepads";
import type { LocalSeat } from "./seat";

const directions = ["up", "down", "left", "right"] as const;
const extrasForEachHand = 4;
/** In pixels. */
const stickReach = 44;

/** Calls `moved` while one finger holds `element`, and with nothing when it lifts. */
function follow(element: HTMLElement, moved: (event?: PointerEvent) => void): HTMLElement {
  let finger: number | undefined;
  const report = (event?: PointerEvent): void => {
    finger = event?.pointerId;
    element.classList.toggle("held", event !== undefined);
    moved(event);
  };
  element.addEventListener("pointerdown", (event) => {
    if (finger !== undefined) return;
    element.setPointerCapture(event.pointerId);
    report(event);
  });
  element.addEventListener("pointermove", (event) => {
    if (event.pointerId === finger) report(event);
  });
  // Or a flick starts a fling, and the next tap on a button only stops that.
  element.addEventListener("touchmove", (event) => event.preventDefault(), { passive: false });
  element.addEventListener("lostpointercapture", ({ pointerId }) => {
    if (pointerId === finger) report();
  });
  // Each of these would take the focus from the match, which lets go of everything.
  for (const type of ["mousedown", "touchend", "contextmenu"]) {
    element.addEventListener(type, (event) => event.preventDefault());
  }
  return element;
}

/** Sets a stick's four actions, for a finger that is so far from its middle. Gives the knob's place. */
function tilt(seat: LocalSeat, action: string, dx: number, dy: number): [number, number] {
  const scale = Math.max(stickReach, Math.hypot(dx, dy));
  const [x, y] = settle(dx / scale, dy / scale);
  const amounts = { up: -y, down: y, left: -x, right: x };
  for (const direction of directions)
    seat.set(`${action}-${direction}`, Math.max(0, amounts[direction]));
  return [(dx / scale) * stickReach, (dy / scale) * stickReach];
}

/** A game with no layout gets sticks for `move` and `look`. Other bound actions get buttons. */
export class TouchControls {
  readonly element: HTMLElement;

  private readonly rows: [what: string, how: string, control: HTMLElement][] = [];
  /** The actions that have a control so far. */
  private readonly used = new Set<string>();
  private look?: HTMLElement;

  constructor(
    private readonly first: LocalSeat,
    private readonly seats: LocalSeat[],
    private readonly bindings: Bindings,
  ) {
    const [left, right] = this.hands(bindings.touchLayout);
    const extras = bindings.actions
      .filter(({ name, controls }) => controls.length > 0 && !this.used.has(name))
      .slice(0, 2 * extrasForEachHand)
      .map(({ name }, index) =>
        this.button(name, "pill", sentence(name), index < extrasForEachHand),
      );
    const hand = (buttons: Child[], controls: Child[]): HTMLElement =>
      h("div", { class: "hand" }, h("div", { class: "extras" }, ...buttons), ...controls);
    this.element = h(
      "div",
      { class: "touch", role: "group", "aria-label": "Touch controls" },
      hand(extras.slice(extrasForEachHand), left),
      hand(extras.slice(0, extrasForEachHand), right),
    );
  }

  /** For the controls that are on the screen. */
  get help(): HelpRows {
    const shown = this.rows.filter(([, , control]) => control.offsetParent !== null);
    const rows: HelpRows = shown.map(([what, how]) => [what, [how]]);
    return this.look?.offsetParent
      ? [...rows, ["Look while you press", ["Drag from a button"]]]
      : rows;
  }

  /** The stock camera that rides behind a vehicle has no use for `look`. */
  setSteering(steering?: string): void {
    if (this.look && !this.bindings.touchLayout) this.look.hidden = steering === "facing";
  }

  /** What lies under the left thumb, and under the right. */
  private hands(layout: string): [Child[], Child[]] {
    const pair =
      layout.endsWith("two-buttons") &&
      h(
        "div",
        { class: "pair" },
        ...["b", "a"].map((name) => this.button(name, "round", sentence(name), true)),
      );
    if (layout.startsWith("dpad-4")) return [[this.arrows("", "dpad", directions)], [pair]];
    if (layout === "dual-vertical") {
      const side = (player: string): Child[] => [
        h("small", {}, player.toUpperCase()),
        this.arrows(`${player}-`, "rocker", ["up", "down"]),
      ];
      return [side("p1"), side("p2")];
    }
    const move = this.stick("move", "Left stick");
    this.look = this.stick("look", "Right stick");
    return [[move], [pair, this.look]];
  }

  /** One that `looks` is also a stick, so that one thumb can both fire and aim. */
  private button(action: string, shape: string, face: Child, looks = false): HTMLElement {
    const seat = this.seats[playerOf(action)] ?? this.first;
    const element = h(
      "div",
      { class: `key ${shape}`, role: "button", "aria-label": sentence(action) },
      face,
    );
    this.used.add(action);
    this.rows.push([sentence(action), "Button", element]);
    let start: PointerEvent | undefined;
    return follow(element, (event) => {
      seat.set(action, event ? 1 : 0);
      start = event && (start ?? event);
      if (!looks || !this.look || this.look.hidden) return;
      tilt(
        seat,
        "look",
        (event?.clientX ?? 0) - (start?.clientX ?? 0),
        (event?.clientY ?? 0) - (start?.clientY ?? 0),
      );
    });
  }

  private arrows(prefix: string, shape: string, which: readonly IconName[]): HTMLElement {
    const keys = which.map((direction) =>
      this.button(prefix + direction, direction, icon(direction)),
    );
    return h("div", { class: shape }, ...keys);
  }

  /** None if the game lacks its actions. */
  private stick(action: string, how: string): HTMLElement | undefined {
    const names = directions.map((direction) => `${action}-${direction}`);
    if (!names.every((wanted) => this.bindings.actions.some(({ name }) => name === wanted)))
      return undefined;
    for (const name of names) this.used.add(name);
    const knob = h("div", { class: "knob" }, sentence(action));
    const element = h(
      "div",
      { class: "stick", role: "group", "aria-label": `${sentence(action)} stick` },
      knob,
    );
    this.rows.push([sentence(action), how, element]);
    return follow(element, (event) => {
      const { left, top, width } = element.getBoundingClientRect();
      const [dx, dy] = event
        ? [event.clientX - left - width / 2, event.clientY - top - width / 2]
        : [0, 0];
      const [x, y] = tilt(this.first, action, dx, dy);
      knob.style.translate = `${x}px ${y}px`;
    });
  }
}
