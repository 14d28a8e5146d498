import { type Bindings, isBound } from "./bindings";
import type { LocalSeat } from "./seat";

const degreesPerCount = 0.126;

/** Feeds a seat from the keyboard and the mouse, while `surface` has the focus. */
export class Desk {
  /** Where the pointer cannot be locked, clicks count all the same, and dragging looks. */
  private lockRefused = false;

  constructor(
    private readonly surface: HTMLElement,
    private readonly seat: LocalSeat,
    private readonly bindings: Bindings,
    signal: AbortSignal,
  ) {
    const options = { signal };
    surface.addEventListener("keydown", (event) => this.keyDown(event), options);
    surface.addEventListener("keyup", ({ code }) => seat.lift(code), options);
    surface.addEventListener("mousedown", (event) => this.mouseDown(event), options);
    window.addEventListener("mouseup", ({ button }) => seat.lift(`Mouse${button}`), options);
    surface.addEventListener("mousemove", (event) => this.mouseMove(event), options);
    surface.addEventListener("contextmenu", (event) => event.preventDefault(), options);
    // A finger is not a mouse: this keeps a tap from arriving as a click.
    surface.addEventListener("touchend", (event) => event.preventDefault(), options);
    document.addEventListener("pointerlockerror", () => (this.lockRefused = true), options);
    document.addEventListener(
      "pointerlockchange",
      () => {
        this.lockRefused = false;
        if (!this.locked) seat.releaseAll();
      },
      options,
    );
    signal.addEventListener("abort", () => this.unlock());
  }

  /** Whether the player has yet to click in order to look around. */
  get wantsLock(): boolean {
    return this.seat.aims && !this.locked && "requestPointerLock" in this.surface;
  }

  unlock(): void {
    if (this.locked) document.exitPointerLock();
  }

  private get locked(): boolean {
    return document.pointerLockElement === this.surface;
  }

  private keyDown(event: KeyboardEvent): void {
    // Shift+Tab always leads out of the game. And macOS reports no key as lifted under Command.
    if ((event.code === "Tab" && event.shiftKey) || event.metaKey) return;
    const shortcut = event.ctrlKey && !isBound(this.bindings, "ControlLeft");
    if (isBound(this.bindings, event.code) && !shortcut) event.preventDefault();
    this.seat.press(event.code, event.repeat);
  }

  private mouseDown({ button }: MouseEvent): void {
    if (this.wantsLock) {
      // A refusal also comes as an event, and older browsers return no promise.
      Promise.resolve(this.surface.requestPointerLock()).catch(() => undefined);
      if (!this.lockRefused) return;
    }
    this.seat.press(`Mouse${button}`);
  }

  private mouseMove({ movementX, movementY, buttons }: MouseEvent): void {
    if (this.locked || (this.lockRefused && buttons !== 0)) {
      this.seat.look(-movementX * degreesPerCount, -movementY * degreesPerCount);
    }
  }
}
