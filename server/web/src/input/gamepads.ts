import type { LocalSeat } from "./seat";

const triggers = new Map([
  [6, "LeftTrigger"],
  [7, "RightTrigger"],
]);
const deadZone = 0.15;

/** A stick's tremor would otherwise fill the replay. */
const stepsOfTravel = 64;

/** A stick's two axes from -1 to 1. The dead zone is round, so that it bends no direction. */
export function settle(x: number, y = 0): [number, number] {
  const length = Math.hypot(x, y);
  const travel = Math.min(1, Math.max(0, length - deadZone) / (1 - deadZone));
  const part = (axis: number): number =>
    Math.round((axis / length) * travel * stepsOfTravel) / stepsOfTravel || 0;
  return [part(x), part(y)];
}

/**
 * Feeds seats from gamepads in the standard mapping. New pads take the last seats that are free, so
 * with fewer pads than seats the first is left to the keyboard. A pad keeps its seat.
 */
export class Gamepads {
  /** Whether one is connected whose buttons and sticks could be anything. */
  hasStranger = false;

  private readonly seated = new Map<number, LocalSeat>();
  private readonly pressed = new Map<number, boolean[]>();

  constructor(private readonly seats: LocalSeat[]) {}

  feeds(seat: LocalSeat): boolean {
    return [...this.seated.values()].includes(seat);
  }

  /** Without the focus, buttons are only watched, so that one held all along is not a new press. */
  poll(focused: boolean): void {
    // A page that is not served securely may have no gamepads at all.
    const all = ("getGamepads" in navigator ? navigator.getGamepads() : []).filter(
      (pad) => pad !== null,
    );
    const pads = all.filter(({ mapping }) => mapping === "standard");
    this.hasStranger = pads.length < all.length;
    this.deal(pads.map(({ index }) => index));
    for (const pad of pads) {
      const seat = this.seated.get(pad.index);
      if (seat && focused) this.feed(seat, pad);
      this.pressed.set(
        pad.index,
        pad.buttons.map((button) => button.pressed),
      );
    }
  }

  private deal(present: number[]): void {
    for (const [index, seat] of this.seated) {
      if (present.includes(index)) continue;
      seat.releaseAll();
      this.seated.delete(index);
    }
    const free = this.seats.filter((seat) => !this.feeds(seat));
    const newcomers = present.filter((index) => !this.seated.has(index)).slice(0, free.length);
    newcomers.forEach((index, order) => {
      const seat = free.at(order - newcomers.length);
      if (seat) this.seated.set(index, seat);
    });
  }

  private feed(seat: LocalSeat, pad: Gamepad): void {
    ["LeftStick", "RightStick"].forEach((stick, index) => {
      const [x, y] = settle(pad.axes[2 * index] ?? 0, pad.axes[2 * index + 1]);
      seat.moveAxis(`${stick}X`, x);
      seat.moveAxis(`${stick}Y`, y);
    });
    pad.buttons.forEach(({ pressed, value }, index) => {
      const trigger = triggers.get(index);
      if (trigger) seat.moveAxis(trigger, settle(value)[0]);
      if (!pressed) seat.lift(`Gamepad${index}`);
      else if (!this.pressed.get(pad.index)?.[index]) seat.press(`Gamepad${index}`);
    });
  }
}
