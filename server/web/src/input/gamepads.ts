import type { LocalSeat } from "./seat";

const sticks = ["LeftStickX", "LeftStickY", "RightStickX", "RightStickY"];
const triggers = new Map([
  [6, "LeftTrigger"],
  [7, "RightTrigger"],
]);
const deadZone = 0.15;

/** A stick's tremor would otherwise fill the replay. */
const stepsOfTravel = 64;

/** An analog reading from -1 to 1, with no dead zone left in it. */
export function settle(reading: number): number {
  const travel = Math.min(1, Math.max(0, Math.abs(reading) - deadZone) / (1 - deadZone));
  return (Math.sign(reading) * Math.round(travel * stepsOfTravel)) / stepsOfTravel || 0;
}

/**
 * Feeds seats from gamepads in the standard mapping. The pads take the last seats, so with fewer
 * pads than seats the first is left to the keyboard.
 */
export class Gamepads {
  private assignment = "";
  private readonly pressed = new Map<number, boolean[]>();

  constructor(private readonly seats: LocalSeat[]) {}

  /** Without the focus, buttons are only watched, so that one held all along is not a new press. */
  poll(focused: boolean): void {
    // A page that is not served securely may have no gamepads at all.
    const all = "getGamepads" in navigator ? navigator.getGamepads() : [];
    const pads = all.filter((pad) => pad !== null).slice(0, this.seats.length);
    const assignment = pads.map(({ index }) => index).join();
    if (assignment !== this.assignment) for (const seat of this.seats) seat.releaseAll();
    this.assignment = assignment;

    pads.forEach((pad, order) => {
      const seat = this.seats.at(order - pads.length);
      if (seat && focused) this.feed(seat, pad);
      this.pressed.set(
        pad.index,
        pad.buttons.map((button) => button.pressed),
      );
    });
  }

  private feed(seat: LocalSeat, pad: Gamepad): void {
    sticks.forEach((stick, index) => seat.moveAxis(stick, settle(pad.axes[index] ?? 0)));
    pad.buttons.forEach(({ pressed, value }, index) => {
      const trigger = triggers.get(index);
      if (trigger) seat.moveAxis(trigger, settle(value));
      if (!pressed) seat.lift(`Gamepad${index}`);
      else if (!this.pressed.get(pad.index)?.[index]) seat.press(`Gamepad${index}`);
    });
  }
}
