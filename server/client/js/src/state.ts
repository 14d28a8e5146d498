import type { Argument, Core } from "./core.js";
import * as structs from "./structs.js";
import {
  type Field,
  type Info,
  kinds,
  type Mesh,
  type Player,
  type Scene,
  type View,
} from "./types.js";

const statuses = ["connecting", "playing", "reconnecting", "ended", "failed"] as const;
const steerings = ["aim", "facing", "fixed"] as const;

function sceneFor(count: number): Scene {
  return {
    count,
    ids: new Uint32Array(count),
    classes: new Uint32Array(count),
    positions: new Float32Array(3 * count),
    rotations: new Float32Array(4 * count),
    angles: new Float32Array(2 * count),
    shapes: new Float32Array(7 * count),
    channels: new Uint32Array(count),
    colours: new Uint32Array(count),
    flags: new Uint32Array(count),
    identities: new Uint32Array(count),
  };
}

const sceneArrays = structs.scene.members.flatMap(({ name }) => (name === "count" ? [] : name));

/** @internal */
export function withSeat<Line extends { seat: number }>(
  line: Line,
): Omit<Line, "seat"> & { seat?: number } {
  return { ...line, seat: line.seat < 0 ? undefined : line.seat };
}

/** A match's state, to read and to draw. */
export class State {
  private drawn = sceneFor(0);

  /** @internal */
  protected readonly core: Core;
  /** @internal */
  protected readonly handle: number;

  /** @internal */
  constructor(core: Core, handle: number) {
    this.core = core;
    this.handle = handle;
  }

  get info(): Info {
    const info = this.counted();
    const told = Object.entries(info).filter(
      ([name]) => !/Count$|^hasResult$|^finished$/.test(name),
    );
    return {
      ...(Object.fromEntries(told) as typeof info),
      status: statuses[info.status] ?? "failed",
    };
  }

  /**
   * Every actor as of the last poll: predicted where it can be, and otherwise interpolated. The
   * next call writes over the arrays.
   */
  scene(): Scene {
    const places = this.core.need(structs.scene, "get_scene", this.handle);
    if (places.count !== this.drawn.count) this.drawn = sceneFor(places.count);
    // Copied, since the core's own would be cut off whenever its memory grew.
    for (const name of sceneArrays) {
      const { buffer } = this.drawn[name];
      new Uint8Array(buffer).set(this.core.bytes(places[name], buffer.byteLength));
    }
    return this.drawn;
  }

  /** Of an actor with `ActorFlag.hasMesh`. It gives `known` back if nothing has changed. */
  mesh(actor: number, known?: Mesh): Mesh | undefined {
    const found = this.core.get(structs.mesh, "get_mesh", this.handle, actor);
    if (!found) return undefined;
    if (found.revision === known?.revision) return known;
    const copy = (at: number, width: number): ArrayBuffer =>
      this.core.bytes(at, 4 * width * found.triangleCount).slice().buffer;
    return {
      revision: found.revision,
      corners: new Float32Array(copy(found.corners, 9)),
      surfaces: new Uint32Array(copy(found.surfaces, 1)),
    };
  }

  /** What an entry of `Scene.classes` stands for, such as "Soldier". */
  nameOf(name: number): string | undefined {
    const { core } = this;
    return core.call("get_name", this.handle, name, core.result)
      ? core.text(core.result)
      : undefined;
  }

  /**
   * Any player's camera, for a spectator. `elapsed` is the time since the last call. It cuts when
   * `controller` changes, or `elapsed` is Infinity.
   */
  viewOf(controller: number, elapsed: number): View | undefined {
    return this.readView("get_view_of", controller, elapsed);
  }

  /** In the order of their coming. */
  players(): Player[] {
    return this.list(structs.player, "get_player", this.counted().playerCount).map(withSeat);
  }

  /** All that can be read, of the state and of events. */
  fields(): Field[] {
    return this.list(structs.field, "get_field", this.counted().fieldCount).map((field) => ({
      ...field,
      kind: kinds[field.kind] ?? "integer",
    }));
  }

  /** Those that have a component, such as "Health". */
  entities(component: string): Uint32Array {
    const { core } = this;
    core.call("get_entities", this.handle, component, core.result, core.result + 4);
    const [ids, count] = [
      core.view.getUint32(core.result, true),
      core.view.getUint32(core.result + 4, true),
    ];
    return new Uint32Array(core.bytes(ids, 4 * count).slice().buffer);
  }

  /**
   * A field such as "Health.points", of an actor or a controller, or with an `entity` of 0 of the
   * match. Undefined if the entity lacks the component, and past the end of a list.
   */
  number(entity: number, field: string): number | undefined {
    return this.readNumber("get_number", entity, field);
  }

  /** The same as people read it: text, an enum's name, or a number. */
  text(entity: number, field: string): string | undefined {
    return this.readText("get_text", entity, field);
  }

  /** The same exactly as it is stored. */
  integer(entity: number, field: string): bigint | undefined {
    const { core } = this;
    return core.call("get_integer", this.handle, entity, field, core.result)
      ? core.view.getBigInt64(core.result, true)
      : undefined;
  }

  /** @internal */
  protected counted(): structs.ReadOf<typeof structs.info> {
    return this.core.need(structs.info, "get_info", this.handle);
  }

  /** @internal */
  protected list<Given extends structs.Members>(
    struct: structs.Struct<Given>,
    name: string,
    length: number,
  ): structs.Read<Given>[] {
    return Array.from({ length }, (_, index) => this.core.need(struct, name, this.handle, index));
  }

  /** @internal */
  protected readView(name: string, whose: number, elapsed: number): View | undefined {
    const view = this.core.get(structs.view, name, this.handle, whose, elapsed);
    return view && { ...view, steering: steerings[view.steering] ?? "fixed" };
  }

  /** @internal */
  protected readNumber(name: string, ...given: Argument[]): number | undefined {
    const { core } = this;
    return core.call(name, this.handle, ...given, core.result)
      ? core.view.getFloat64(core.result, true)
      : undefined;
  }

  /** @internal */
  protected readText(name: string, ...given: Argument[]): string | undefined {
    const { core } = this;
    return core.call(name, this.handle, ...given, core.result) ? core.text(core.result) : undefined;
  }
}
