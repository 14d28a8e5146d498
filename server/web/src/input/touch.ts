// On-screen controls for a game's touch layout. They set actions by name.

import { sentence } from "../state/readings";
import { type Child, h } from "../ui/dom";
import { icon, iconButton, type IconName } from "../ui/icons";
import type { Bindings } from "./bindings";
import { settle } from "./gamepads";
import type { LocalSeat } from "./seat";

const directions = ["up", "down", "left", "right"] as const;
const menuActions = ["confirm", "back", "pause", "mute"];
const extrasForEachHand = 4;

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
  element.addEventListener("lostpointercapture", ({ pointerId }) => {
    if (pointerId === finger) report();
  });
  // Each of these would take the focus from the match, which lets go of everything.
  for (const type of ["mousedown", "touchend", "contextmenu"]) {
    element.addEventListener(type, (event) => event.preventDefault());
  }
  return element;
}

class Builder {
  /** The actions that have a control so far. */
  readonly used = new Set<string>();

  constructor(private readonly seat: LocalSeat) {}

  button(action: string, shape: string, face: Child = sentence(action)): HTMLElement {
    this.used.add(action);
    const element = h(
      "div",
      { class: `key ${shape}`, role: "button", "aria-label": sentence(action) },
      face,
    );
    return follow(element, (event) => this.seat.set(action, event ? 1 : 0));
  }

  arrows(prefix: string, shape: string, which: readonly IconName[]): HTMLElement {
    const keys = which.map((direction) =>
      this.button(prefix + direction, direction, icon(direction)),
    );
    return h("div", { class: shape }, ...keys);
  }

  stick(action: string): HTMLElement {
    for (const direction of directions) this.used.add(`${action}-${direction}`);
    const knob = h("div", { class: "knob" }, sentence(action));
    const element = h(
      "div",
      { class: "stick", role: "group", "aria-label": `${sentence(action)} stick` },
      knob,
    );
    return follow(element, (event) => {
      const { left, top, width } = element.getBoundingClientRect();
      const reach = width * 0.35;
      const [dx, dy] = event
        ? [event.clientX - left - width / 2, event.clientY - top - width / 2]
        : [0, 0];
      const scale = Math.max(reach, Math.hypot(dx, dy));
      const [x, y] = [dx / scale, dy / scale];
      knob.style.translate = `${x * reach}px ${y * reach}px`;
      const amounts = { up: -y, down: y, left: -x, right: x };
      for (const direction of directions) {
        this.seat.set(`${action}-${direction}`, settle(Math.max(0, amounts[direction])));
      }
    });
  }

  /** What lies under the left thumb, and under the right. */
  hands(layout: string): [Child[], Child[]] {
    const pair =
      layout.endsWith("two-buttons") &&
      h("div", { class: "pair" }, this.button("b", "round"), this.button("a", "round"));
    if (layout.startsWith("dual-stick")) return [[this.stick("move")], [pair, this.stick("look")]];
    if (layout.startsWith("dpad-4")) return [[this.arrows("", "dpad", directions)], [pair]];
    if (layout !== "dual-vertical") return [[], []];
    const side = (player: string): Child[] => [
      h("small", {}, player.toUpperCase()),
      this.arrows(`${player}-`, "rocker", ["up", "down"]),
    ];
    return [side("p1"), side("p2")];
  }
}

function hand(extras: Child[], controls: Child[]): HTMLElement {
  return h("div", { class: "hand" }, h("div", { class: "extras" }, ...extras), ...controls);
}

/** A game with no layout gets sticks if it has `move` and `look`. Other bound actions get buttons. */
export function touchControls(seat: LocalSeat, { actions, touchLayout }: Bindings): HTMLElement {
  const has = (action: string): boolean => actions.some(({ name }) => name === action);
  const builder = new Builder(seat);
  const [left, right] = builder.hands(
    touchLayout || (has("move-up") && has("look-up") ? "dual-stick" : ""),
  );

  const menu = h(
    "div",
    { class: "extras", hidden: true },
    ...menuActions.filter(has).map((action) => builder.button(action, "pill")),
  );
  const more =
    menu.hasChildNodes() && iconButton("more", "More controls", () => (menu.hidden = !menu.hidden));
  const extras = actions
    .filter(({ name, controls }) => controls.length > 0 && !builder.used.has(name))
    .slice(0, 2 * extrasForEachHand)
    .map(({ name }) => builder.button(name, "pill"));

  return h(
    "div",
    { class: "touch", role: "group", "aria-label": "Touch controls" },
    hand(extras.slice(extrasForEachHand), left),
    h("div", { class: "middle" }, menu, more),
    hand(extras.slice(0, extrasForEachHand), right),
  );
}
