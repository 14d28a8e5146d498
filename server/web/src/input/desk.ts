import { type Bindings, isBound, playerOf } from "./bindings";
import type { LocalSeat } from "./seat";

const degreesPerCount = 0.126;

/** The mouse's Back and Forward. */
const firstSideButton = 3;

/**
 * Feeds seats from the keyboard and the mouse, while `surface` has the focus. All goes to the first,
 * but for keys that are another player's.
 */
export class Desk {
  /** Where the pointer cannot be locked, clicks count all the same, and dragging looks. */
  private lockRefused = false;
  private wasLocked = false;
  private readonly held = new Set<string>();

  constructor(
    private readonly surface: HTMLElement,
    private readonly seat: LocalSeat,
    private readonly seats: LocalSeat[],
    private readonly bindings: Bindings,
    signal: AbortSignal,
  ) {
    const options = { signal };
    surface.addEventListener("keydown", (event) => this.keyDown(event), options);
    surface.addEventListener("keyup", (event) => this.keyUp(event), options);
    surface.addEventListener("mousedown", (event) => this.mouseDown(event), options);
    window.addEventListener("mouseup", (event) => this.mouseUp(event), options);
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

  /** Undoes `unlock`. It needs a click or a key to have just come. */
  relock(): void {
    if (this.wasLocked) this.lock();
    this.wasLocked = false;
  }

  private lock(): void {
    // A refusal also comes as an event, and older browsers return no promise.
    if (this.wantsLock) Promise.resolve(this.surface.requestPointerLock()).catch(() => undefined);
  }

  unlock(): void {
    this.wasLocked = this.locked;
    if (this.locked) document.exitPointerLock();
  }

  private get locked(): boolean {
    return document.pointerLockElement === this.surface;
  }

  private keyDown(event: KeyboardEvent): void {
    // macOS reports no key as lifted under Command, so none stays down.
    if (event.metaKey) for (const code of this.held) this.keyUp({ code });
    // Shift+Tab always leads out of the game.
    if ((event.code === "Tab" && event.shiftKey) || event.metaKey) return;
    const shortcut = event.ctrlKey && !isBound(this.bindings, "ControlLeft");
    if (isBound(this.bindings, event.code) && !shortcut) event.preventDefault();
    this.held.add(event.code);
    this.seatOf(event.code).press(event.code, event.repeat);
  }

  private keyUp({ code }: { code: string }): void {
    this.held.delete(code);
    this.seatOf(code).lift(code);
  }

  private seatOf(key: string): LocalSeat {
    const action = this.bindings.actions.find(({ controls }) => controls.includes(key));
    return this.seats[playerOf(action?.name ?? "")] ?? this.seat;
  }

  private mouseUp(event: MouseEvent): void {
    // The browser would go to another page.
    if (event.button >= firstSideButton && event.target === this.surface) event.preventDefault();
    this.seat.lift(`Mouse${event.button}`);
  }

  private mouseDown({ button }: MouseEvent): void {
    if (this.wantsLock) {
      this.lock();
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
