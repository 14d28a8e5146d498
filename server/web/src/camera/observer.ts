import type { Pane } from "../draw/pane";
import type { Scene } from "../state/scene";
import { h, Slot } from "../ui/dom";
import { Flight } from "./flight";
import { FreeCamera, topView } from "./free";
import { viewOf } from "./geometry";

/** The camera of someone who watches: free, from the top, or any player's. */
export class Observer {
  readonly menu = h("select", { "aria-label": "Camera", title: "Camera (C)" });

  private readonly options = new Slot(this.menu);
  private readonly free = new FreeCamera();
  private readonly flight: Flight;
  private cuts = true;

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
    this.choice = choice;
    this.cut();
  }

  chooseNext(): void {
    const { options, selectedIndex } = this.menu;
    this.choose(options[(selectedIndex + 1) % options.length]?.value ?? "free");
  }

  /** Forgets the last view, so that the next does not glide from it. */
  cut(): void {
    this.cuts = true;
  }

  update(scene: Scene, seconds: number): Pane {
    const player = scene.players.find(({ index }) => String(index) === this.choice);
    const listed = scene.players.slice(0, 64).map(({ index, name }) => [String(index), name]);
    this.options.show([["free", "Free camera"], ["top", "Top view"], ...listed], (choices) =>
      choices.map(([value, label]) => h("option", { value }, label)),
    );
    const shown = player || this.choice === "top" ? this.choice : "free";
    if (this.menu.value !== shown) this.menu.value = shown;

    this.flight.update(seconds);
    const shot =
      player && scene.world.state.viewOf(player.controller, this.cuts ? Infinity : seconds);
    this.cuts = false;
    const view = shot && viewOf(scene, shot);
    return { player, view: view ?? (shown === "top" ? topView(scene) : this.free.view(scene)) };
  }
}
