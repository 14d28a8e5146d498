import type { Pane } from "../draw/pane";
import type { Scene } from "../state/scene";
import { type Choice, h, options, Slot } from "../ui/dom";
import { Flight } from "./flight";
import { FreeCamera, topView } from "./free";
import { type View, viewOf } from "./geometry";

/** The camera of someone who watches: free, from the top, or any player's. */
export class Observer {
  readonly menu = h("select", { "aria-label": "Camera", title: "Camera (C)" });
  readonly free = new FreeCamera();

  private readonly options = new Slot(this.menu);
  private readonly flight: Flight;
  private cuts = true;
  private hasCut = true;
  private listed?: Scene["players"];
  private followed?: View;

  /** `choice` is "free", "top", or a player's index, which outlasts a change of level. */
  constructor(
    surface: HTMLElement,
    public choice: string,
    clicked: (x: number, y: number) => void,
  ) {
    this.flight = new Flight(surface, this.free, { flown: () => this.choose("free"), clicked });
    this.menu.addEventListener("change", () => this.choose(this.menu.value));
  }

  choose(choice: string): void {
    if (choice !== this.choice) this.followed = undefined;
    this.choice = choice;
    this.cut();
  }

  chooseNext(): void {
    const { length, selectedIndex } = this.menu;
    this.choose(this.menu.item((selectedIndex + 1) % length)?.value ?? "free");
  }

  /** Forgets the last view, so that the next does not glide from it. */
  cut(): void {
    this.cuts = true;
  }

  /** The same choice in another run of the match. */
  alike(scene: Scene, pane: Pane, seconds: number): Pane {
    const player = scene.players.find(({ index }) => index === pane.player?.index);
    const shot =
      player && scene.world.state.viewOf(player.controller, this.hasCut ? Infinity : seconds);
    return { player, view: shot ? viewOf(scene, shot) : pane.view };
  }

  update(scene: Scene, seconds: number): Pane {
    const player = scene.players.find(({ index }) => String(index) === this.choice);
    if (scene.players !== this.listed) {
      this.listed = scene.players;
      const players = scene.players.map(({ index, name }): Choice => [String(index), name]);
      this.options.show<Choice[]>(
        [["free", "Free camera"], ["top", "Top view"], ...players],
        options,
      );
    }
    const shown = player || this.choice === "top" ? this.choice : "free";
    if (this.menu.value !== shown) this.menu.value = shown;

    this.flight.update(seconds);
    const shot =
      player && scene.world.state.viewOf(player.controller, this.cuts ? Infinity : seconds);
    [this.hasCut, this.cuts] = [this.cuts, false];
    // A player with no pawn has nothing to follow, and the view stays where it was.
    this.followed = player && (shot ? viewOf(scene, shot) : this.followed);
    return {
      player,
      view: this.followed ?? (shown === "top" ? topView(scene) : this.free.view(scene)),
    };
  }
}
