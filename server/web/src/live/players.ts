import type { Client } from "@reprise/client";
import { topView } from "../camera/free";
import { viewOf } from "../camera/geometry";
import type { Pane } from "../draw/pane";
import { type Bindings, helpOf } from "../input/bindings";
import { Desk } from "../input/desk";
import { Gamepads } from "../input/gamepads";
import { LocalSeat } from "../input/seat";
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
  private readonly first: LocalSeat;
  private readonly seats: LocalSeat[];

  /** The keyboard, the mouse and touches drive the first of the client's `count` players. */
  constructor(
    private readonly surface: HTMLElement,
    private readonly client: Client,
    count: number,
    readonly bindings: Bindings,
    signal: AbortSignal,
  ) {
    const first = (this.first = new LocalSeat(client, 0));
    const others = Array.from({ length: count - 1 }, (_, at) => new LocalSeat(client, at + 1));
    const seats = (this.seats = [first, ...others]);
    this.desk = new Desk(surface, first, bindings, signal);
    this.element = h("div", {}, this.hint, touchControls(first, bindings));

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

  update(scene: Scene, seconds: number): Pane[] {
    const wanted = !this.focused ? "Click to play" : this.desk.wantsLock && "Click to look around";
    this.hint.hidden = !wanted;
    if (wanted && this.hint.textContent !== wanted) this.hint.textContent = wanted;

    const panes = this.seats.map((seat): Pane => {
      const { controller, viewport } = this.client.seat(seat.player) ?? {};
      const player = scene.players.find((other) => other.controller === controller);
      const shot = this.client.view(seconds, seat.player);
      seat.aims = shot?.steering === "aim";
      const view = shot ? viewOf(scene, shot) : topView(scene);
      return { player, view, viewport };
    });
    // Players who would all see the same field share the whole screen.
    const fields = new Set(
      panes.map(({ view: { shot } }) =>
        shot?.steering === "fixed" && !shot.follows ? [shot.position, shot.rotation].join() : "",
      ),
    );
    const shared = fields.size === 1 && !fields.has("");
    return shared ? panes.slice(0, 1).map((pane) => ({ ...pane, viewport: undefined })) : panes;
  }

  private get focused(): boolean {
    return document.activeElement === this.surface && document.hasFocus();
  }
}
