// What the viewer can draw over a scene, and whose eyes it sees through.

import { Vector3 } from "three";
import { Sketch } from "../draw/lines";
import { type Flash, flashOf, flashSeconds, pointsOf } from "../state/happening";
import type { Scene } from "../state/scene";
import { type Choice, h, options, Slot, swatch } from "../ui/dom";
import { outline } from "./colliders";
import type { Moment, Reel } from "./reel";
import type { Replay } from "./replay";

const layers = {
  colliders: { label: "Colliders, with triggers in yellow", colour: 0x6ee08c },
  contacts: { label: "Contacts", colour: 0xff4d5e },
  velocities: { label: "Velocities, for a quarter of a second", colour: 0x4cc2ff },
  paths: { label: "Paths: two seconds each way, and routes", colour: 0xc792ff },
  game: { label: "Lines that the game draws", colour: 0xffffff },
};
type Layer = keyof typeof layers;

/** In the order of the server's numbers. */
const sentLayers: Layer[] = ["game", "contacts", "paths"];
const [triggerColour, chosenColour] = [0xffd04c, 0xffffff];
const pathSeconds = 2;
export const spectator = 65535;

export class Layers {
  readonly element: HTMLElement;

  private readonly boxes = Object.entries(layers).map(([name, { label, colour }]) => {
    const box = h("input", { type: "checkbox", checked: name === "game" });
    return { name, box, element: h("label", {}, box, swatch(colour), label) };
  });
  private readonly seats = h("select", { "aria-label": "Seen by" });
  private readonly choices = new Slot(this.seats);
  private seatChoice = "";
  private readonly paths = new Map<Reel, { second: number; ends: number[]; busy: boolean }>();
  private readonly sketches = new Map<Reel, { scene: Scene; key: string; sketch: Sketch }>();

  constructor(private readonly replay: Replay) {
    this.seats.addEventListener("change", () => (this.seenBy = this.seats.value));
    this.seats.disabled = !replay.reels.every(({ facts }) => facts.isRerun);
    this.element = h(
      "div",
      { class: "legend" },
      ...this.boxes.map(({ element }) => element),
      h("h4", {}, "What was sent"),
      h("div", { class: "fields" }, h("label", {}, "Seen by", this.seats)),
    );
  }

  /** Their names, with commas between. */
  get shown(): string {
    return this.boxes.flatMap(({ name, box }) => (box.checked ? name : [])).join();
  }

  set shown(names: string) {
    for (const { name, box } of this.boxes) box.checked = names.split(",").includes(name);
  }

  /** A seat's number, or empty for all the state. */
  get seenBy(): string {
    return this.seatChoice;
  }

  set seenBy(seat: string) {
    this.seatChoice =
      /^\d+$/.test(seat) && Number(seat) <= spectator && !this.seats.disabled ? seat : "";
    for (const reel of this.replay.reels) reel.seeAs(this.seat);
  }

  get seat(): number | undefined {
    return this.seatChoice ? Number(this.seatChoice) : undefined;
  }

  listSeats({ players }: Scene): void {
    const seats = new Map<string, string>([
      ["", "All the state"],
      [String(spectator), "A spectator"],
    ]);
    if (this.seatChoice && this.seat !== spectator)
      seats.set(this.seatChoice, `Seat ${this.seatChoice}`);
    for (const { seat, name } of players)
      if (seat !== undefined) seats.set(String(seat), `Seat ${seat}: ${name}`);
    this.choices.show<Choice[]>([...seats], options);
    this.seats.value = this.seatChoice;
  }

  /** Of the shots and hits of the last few ticks. */
  flashes({ reel, still, scene }: Moment): Flash[] {
    const span = Math.ceil(flashSeconds * this.replay.outline.tickRate);
    return Array.from({ length: Math.min(span, still.tick + 1) }, (_, age) =>
      (reel.at(still.tick - age)?.events ?? [])
        .filter(
          (event) => this.replay.game.cosmetic.includes(event.name) || pointsOf(event).has("to"),
        )
        .flatMap((event) => flashOf(event, scene) ?? [])
        .map((flash) => ({ ...flash, age: age / span })),
    ).flat();
  }

  /** The same object for as long as it is the same. The actor `chosen` is outlined. */
  sketch(moment: Moment, chosen: number): Sketch {
    const { reel, still, scene } = moment;
    const shown = this.shown.split(",");
    // They would tell of what the seat could not see.
    const paths = shown.includes("paths") && !this.seatChoice ? this.pathsAt(reel, still.tick) : [];
    const key = [shown, chosen, paths.length].join();
    const known = this.sketches.get(reel);
    if (known?.scene === scene && known.key === key) return known.sketch;

    const sketch = new Sketch();
    const add = (ends: ArrayLike<number>, first: number, colour: number): void =>
      sketch.add(
        new Vector3().fromArray(ends, first),
        new Vector3().fromArray(ends, first + 3),
        colour,
      );
    for (let first = 0; first < paths.length; first += 6) add(paths, first, layers.paths.colour);
    for (let first = 0; first < still.lines.length && !this.seatChoice; first += 8) {
      const layer = sentLayers[still.lines[first + 6] ?? 0] ?? "game";
      if (shown.includes(layer))
        add(
          still.lines,
          first,
          layer === "game" ? (still.lines[first + 7] ?? 0) : layers[layer].colour,
        );
    }
    const velocities = shown.includes("velocities") ? reel.velocities() : undefined;
    for (const actor of scene.actors.values()) {
      if (actor.id === chosen) outline(sketch, actor, chosenColour);
      else if (shown.includes("colliders"))
        outline(sketch, actor, actor.body?.solid ? layers.colliders.colour : triggerColour);
      const velocity = velocities?.get(actor.id);
      if (!velocity?.lengthSq()) continue;
      const centre = actor.position.clone().add(actor.body?.offset ?? new Vector3());
      sketch.add(centre, centre.clone().addScaledVector(velocity, 0.25), layers.velocities.colour);
    }
    this.sketches.set(reel, { scene, key, sketch });
    return sketch;
  }

  /** Those that have come so far, which may be of the second before. */
  private pathsAt(reel: Reel, tick: number): number[] {
    const { tickRate } = this.replay.outline;
    const second = Math.round(tick / tickRate);
    const paths = this.paths.get(reel) ?? { second: NaN, ends: [], busy: false };
    this.paths.set(reel, paths);
    const fetch = async (): Promise<void> => {
      const [from, end] = [
        Math.max(0, second - pathSeconds) * tickRate,
        (second + pathSeconds) * tickRate,
      ];
      let ends: number[] = [];
      for await (const { lines } of this.replay.server.scan<{ lines: number[] }>(
        "paths",
        { run: reel.index },
        from,
        end,
      ))
        ends = ends.concat(lines);
      Object.assign(paths, { second, ends });
      this.sketches.delete(reel);
    };
    if (paths.second !== second && !paths.busy && !reel.problem) {
      paths.busy = true;
      fetch()
        .catch((error: unknown) => (reel.problem = error as Error))
        .finally(() => (paths.busy = false));
    }
    return Math.abs(paths.second - second) <= 1 ? paths.ends : [];
  }
}
