import { Director } from "../camera/director";
import { topView } from "../camera/free";
import type { Pane } from "../draw/pane";
import { type Bindings, helpOf } from "../input/bindings";
import { Desk } from "../input/desk";
import { Gamepads } from "../input/gamepads";
import type { LocalSeat } from "../input/seat";
import { touchControls } from "../input/touch";
import type { Scene } from "../state/scene";
import { h } from "../ui/dom";
import type { HelpRows } from "../ui/help";

const pollMilliseconds = 10;

/** The people who play at this browser: their devices, and a view for each. */
export class LocalPlayers {
  readonly element: HTMLElement;

  private readonly desk: Desk;
  private readonly hint = h("div", { class: "hint chip", hidden: true });
  private readonly directors = new Map<LocalSeat, Director>();

  /** The keyboard, the mouse and touches drive `first`. */
  constructor(
    private readonly surface: HTMLElement,
    private readonly first: LocalSeat,
    private readonly seats: LocalSeat[],
    private readonly bindings: Bindings,
    signal: AbortSignal,
  ) {
    this.desk = new Desk(surface, first, bindings, signal);
    this.element = h("div", {}, this.hint, touchControls(first, bindings));
    for (const seat of [...seats].sort((a, b) => a.number - b.number)) {
      this.directors.set(seat, new Director());
    }

    const release = (): void => seats.forEach((seat) => seat.releaseAll());
    surface.addEventListener("blur", release, { signal });
    window.addEventListener("blur", release, { signal });
    document.addEventListener("visibilitychange", release, { signal });

    // Polled apart from drawing, so that a slow picture does not lose a quick press.
    const gamepads = new Gamepads(seats);
    const poll = setInterval(() => gamepads.poll(this.focused), pollMilliseconds);
    signal.addEventListener("abort", () => clearInterval(poll));
  }

  get help(): HelpRows {
    const mouse: HelpRows = [
      ["Look around", ["Mouse"]],
      ["Free the mouse", ["Esc"]],
    ];
    return [...(this.first.aims ? mouse : []), ...helpOf(this.bindings)];
  }

  /** Gives the mouse back, for a card or a dialog. */
  standDown(): void {
    this.desk.unlock();
  }

  /** `lag` is how many ticks old `scene` will be when input that is sent now is applied. */
  update(scene: Scene, seconds: number, lag: number): Pane[] {
    const wanted = !this.focused ? "Click to play" : this.desk.wantsLock && "Click to look around";
    this.hint.hidden = !wanted;
    if (wanted && this.hint.textContent !== wanted) this.hint.textContent = wanted;

    const panes = [...this.directors].map(([seat, director]): Pane => {
      seat.update(seconds);
      if (seat.aims) seat.rewind(lag);
      const player = scene.players.find((other) => other.seat === seat.number);
      const view = player && director.update(scene, player, seconds, seat.aim);
      return { player, view: view ?? topView(scene) };
    });
    // Players who would all see the same field share the whole screen.
    const shots = new Set(this.seats.map(({ player }) => JSON.stringify(player?.shot)));
    const shot = this.first.player?.shot;
    const shared = shots.size === 1 && shot?.steering === "fixed" && !shot.follows;
    return shared ? panes.slice(0, 1) : panes;
  }

  private get focused(): boolean {
    return document.activeElement === this.surface && document.hasFocus();
  }
}
