import type { Client } from "@reprise/client";
import { topView } from "../camera/free";
import { viewOf } from "../camera/geometry";
import type { Pane } from "../draw/pane";
import { type Bindings, helpOf, isBound, playerOf } from "../input/bindings";
import { Desk } from "../input/desk";
import { Gamepads } from "../input/gamepads";
import { LocalSeat } from "../input/seat";
import { TouchControls } from "../input/touch";
import type { Scene } from "../state/scene";
import { h, setText } from "../ui/dom";
import type { HelpRows } from "../ui/help";

const pollMilliseconds = 10;

/** The people who play at this browser: their devices, and a view for each. */
export class LocalPlayers {
  readonly element: HTMLElement;

  private readonly desk: Desk;
  private readonly gamepads: Gamepads;
  private readonly touch: TouchControls;
  private readonly hint = h("div", { class: "hint chip", hidden: true });
  private readonly lack = h("div", { class: "lack chip", role: "status", hidden: true });
  private readonly first: LocalSeat;
  private readonly seats: LocalSeat[];
  private readonly stay = new AbortController();

  /** The keyboard, the mouse and touches drive the first of the client's `count` players. */
  constructor(
    private readonly surface: HTMLElement,
    private readonly client: Client,
    count: number,
    readonly bindings: Bindings,
    until: AbortSignal,
  ) {
    const { signal } = this.stay;
    until.addEventListener("abort", () => this.dismiss(), { signal });
    const first = (this.first = new LocalSeat(client, 0));
    const others = Array.from({ length: count - 1 }, (_, at) => new LocalSeat(client, at + 1));
    const seats = (this.seats = [first, ...others]);
    this.desk = new Desk(surface, first, seats, bindings, signal);
    this.touch = new TouchControls(first, seats, bindings);
    this.element = h("div", {}, this.hint, this.lack, this.touch.element);

    const release = (): void => seats.forEach((seat) => seat.releaseAll());
    surface.addEventListener("blur", release, { signal });
    window.addEventListener("blur", release, { signal });
    document.addEventListener("visibilitychange", release, { signal });

    // Polled apart from drawing, so that a slow picture does not lose a quick press.
    this.gamepads = new Gamepads(seats);
    const poll = setInterval(() => this.gamepads.poll(this.focused), pollMilliseconds);
    signal.addEventListener("abort", () => clearInterval(poll));
  }

  dismiss(): void {
    this.stay.abort();
    this.element.remove();
  }

  help(caps: ReadonlyMap<string, string>): Record<string, HelpRows> {
    const mouse: HelpRows = [
      ["Look around", ["Mouse"]],
      ["Free the mouse", ["Esc"]],
    ];
    const chat: HelpRows = isBound(this.bindings, "Enter") ? [] : [["Chat", ["Enter"]]];
    const keys = [...(this.first.aims ? mouse : []), ...helpOf(this.bindings, caps), ...chat];
    const { help } = this.touch;
    return help.length > 0
      ? { "On the screen": help, "With keys or a gamepad": keys }
      : { "This game": keys };
  }

  /** Gives the mouse back, for a card or a dialog. */
  standDown(): void {
    this.desk.unlock();
  }

  /** Takes it again, if a click or a key has just come. */
  resume(): void {
    this.desk.relock();
  }

  update(scene: Scene, seconds: number): Pane[] {
    const wanted = !this.focused ? "Click to play" : this.desk.wantsLock && "Click to look around";
    this.hint.hidden = !wanted;
    setText(this.hint, wanted || "");
    setText(this.lack, this.missing());
    this.lack.hidden = !this.lack.textContent;

    const panes = this.seats.map((seat): Pane => {
      const { controller, viewport } = this.client.seat(seat.player) ?? {};
      const player = scene.players.find((other) => other.controller === controller);
      const shot = this.client.view(seconds, seat.player);
      seat.aims = shot?.steering === "aim";
      if (seat === this.first) this.touch.setSteering(shot?.steering);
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

  private missing(): string {
    const stranded = this.seats.find(
      (seat) =>
        seat !== this.first &&
        !this.gamepads.feeds(seat) &&
        !this.bindings.actions.some(({ name }) => playerOf(name) === seat.player),
    );
    if (this.gamepads.hasStranger) return "A gamepad with no standard layout is left out";
    return stranded
      ? `Player ${stranded.player + 1} needs a gamepad: connect one and press a button`
      : "";
  }

  private get focused(): boolean {
    return document.activeElement === this.surface && document.hasFocus();
  }
}
