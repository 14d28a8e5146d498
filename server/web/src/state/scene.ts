// The core's scene as the page draws it.

import {
  ActorFlag,
  type Mesh,
  type Player as Listed,
  type Scene as Flat,
  type State,
} from "@reprise/client";
import { Box3, MathUtils, Quaternion, Vector3 } from "three";
import { sentence } from "./readings";
import { componentsOf, World } from "./world";

/** All that lies within `radius` of a box with half extents `core`. */
export interface Body {
  core: Vector3;
  radius: number;
  offset: Vector3;
  channel: number;
  solid: boolean;
}

/** The triangles of the map, or of a hull. It is the same object for as long as they are. */
export interface Surface extends Mesh {
  bounds: Box3;
}

export interface Wheel {
  /** In its vehicle's frame, where it hangs at rest. */
  centre: Vector3;
  radius: number;
  steer: number;
}

export interface Actor {
  id: number;
  /** Its class. */
  type: string;
  hidden: boolean;
  position: Vector3;
  yaw: number;
  pitch: number;
  /** Only if its shape turns with it. */
  turn?: Quaternion;
  wheels?: Wheel[];
  colour: number;
  body?: Body;
  surface?: Surface;
  /** Who possesses it. */
  player?: Player;
}

export interface Aim {
  yaw: number;
  pitch: number;
}

export interface Player extends Listed {
  colour: number;
  team?: string;
}

export interface Scene {
  world: World;
  phase: string;
  /** The tick on which the game's countdown ends, or 0. */
  deadline: number;
  actors: Map<number, Actor>;
  players: Player[];
  /** Whether the match is known to have had an earlier level. */
  laterRound: boolean;
}

const sceneryChannel = 1;
export const floorColour = 0x414c61;
const sceneryColour = 0x7d8aa3;
const palette = [0xff7a59, 0x4cc2ff, 0xffd04c, 0x6ee08c, 0xc792ff, 0xff7eb6, 0x45e0d0, 0xd4e157];

export function paletteColour(index: number): number {
  return palette[index % palette.length] ?? sceneryColour;
}

/** For an actor with no Appearance and no player. */
function plainColour(type: number, body?: Body): number {
  if (body?.channel !== sceneryChannel || body.radius > 0) return paletteColour(type);
  const isFlat = Math.min(body.core.x, body.core.z) > 4 * body.core.y;
  return isFlat ? floorColour : sceneryColour;
}

function readActor(flat: Flat, index: number, byPawn: Map<number, Player>): Omit<Actor, "type"> {
  const at = (array: ArrayLike<number>, width = 1, part = 0): number =>
    array[width * index + part] ?? 0;
  const has = (flag: number): boolean => (at(flat.flags) & flag) !== 0;
  const body = has(ActorFlag.hasShape)
    ? {
        core: new Vector3().fromArray(flat.shapes, 7 * index),
        radius: at(flat.shapes, 7, 3),
        offset: new Vector3().fromArray(flat.shapes, 7 * index + 4),
        channel: at(flat.channels),
        solid: has(ActorFlag.solid),
      }
    : undefined;
  const id = at(flat.ids);
  const player = byPawn.get(id);
  return {
    id,
    hidden: has(ActorFlag.hidden),
    position: new Vector3().fromArray(flat.positions, 3 * index),
    yaw: MathUtils.degToRad(at(flat.angles, 2, 0)),
    pitch: MathUtils.degToRad(at(flat.angles, 2, 1)),
    turn: has(ActorFlag.turns) ? new Quaternion().fromArray(flat.rotations, 4 * index) : undefined,
    colour: has(ActorFlag.hasColour)
      ? at(flat.colours)
      : (player?.colour ??
        (has(ActorFlag.hasMesh) ? sceneryColour : plainColour(at(flat.classes), body))),
    body,
    player,
  };
}

function readWheels(world: World, id: number): Wheel[] | undefined {
  const row = world.row("Chassis", id);
  if (!row?.component.fields.some(({ path }) => path === "wheels[0].mount.x")) return undefined;
  const drop = 0.85 * row.number("travel");
  return Array.from({ length: row.number("wheels.size") }, (_, index) => {
    const part = (path: string): number => row.number(`wheels[${String(index)}].${path}`);
    return {
      centre: new Vector3(part("mount.x"), part("mount.y") - drop, part("mount.z")),
      radius: part("radius"),
      steer: part("steers") * MathUtils.degToRad(row.number("steer")),
    };
  });
}

/** Reads a field of this name that everyone is sent, from whichever component has it. */
function publicField(world: World, name: string): (key: number) => string | undefined {
  const holders = [...world.components.values()].filter(({ fields }) =>
    fields.some(({ path, audience }) => path === name && audience === "everyone"),
  );
  return (key) => holders.map((holder) => world.row(holder.name, key)?.text(name)).find(Boolean);
}

function teamName(text?: string): string | undefined {
  return text && (/^-?\d+$/.test(text) ? `Team ${text}` : sentence(text));
}

type Match = Omit<Scene, "actors">;

function readMatch(world: World, before?: Match): Match {
  const lastColours = new Map(before?.players.map(({ index, colour }) => [index, colour]));
  const teamOf = publicField(world, "team");
  const players = world.state.players().map((player) => ({
    ...player,
    team: teamName(teamOf(player.controller) ?? (player.pawn ? teamOf(player.pawn) : undefined)),
    colour:
      world.row("Appearance", player.pawn)?.number("colour") ??
      (player.pawn ? undefined : lastColours.get(player.index)) ??
      paletteColour(player.index),
  }));
  const match = world.row("MatchState", 0);
  // A player keeps its index from level to level, and gets another controller.
  const [first] = players.sort((a, b) => a.index - b.index);
  const earlier = before && before.world.tick < world.tick ? before : undefined;
  const was = earlier?.players.find(({ index }) => index === first?.index);
  const reopened =
    earlier?.laterRound === true || (was !== undefined && was.controller !== first?.controller);
  return {
    world,
    laterRound: reopened || Number(publicField(world, "round")(0)) > 1,
    phase: match?.text("phase") ?? "waiting",
    deadline: match?.number("deadline") ?? 0,
    players,
  };
}

/** An entity's class. */
export function typeOf(world: World, id: number): string {
  return world.row("Entity", id)?.text("type") ?? "";
}

/** Reads scenes from the core, and all but their actors only when the state has changed. */
export class SceneReader {
  private last?: { joins: number; snapshots: number; match: Match };
  private readonly types = new Map<number, string>();
  private surfaces = new Map<number, Surface>();
  private wheels = new Map<number, Wheel[] | undefined>();

  constructor(private readonly state: State) {}

  read(): Scene {
    const { state } = this;
    const { joins, snapshots, tick } = state.info;
    if (this.last?.snapshots !== snapshots || this.last.match.world.tick !== tick) {
      const components =
        this.last?.joins === joins
          ? this.last.match.world.components
          : componentsOf(state.fields().filter(({ scope }) => scope !== "event"));
      this.last = {
        joins,
        snapshots,
        match: readMatch(new World(state, components, tick), this.last?.match),
      };
      this.readSurfaces();
      this.wheels.clear();
    }
    const { match } = this.last;
    const byPawn = new Map(match.players.map((player) => [player.pawn, player]));
    const flat = state.scene();
    const actors = new Map<number, Actor>();
    flat.ids.forEach((id, index) => {
      const actor = readActor(flat, index, byPawn);
      if (actor.turn && !this.wheels.has(id)) this.wheels.set(id, readWheels(match.world, id));
      const type = flat.classes[index] ?? 0;
      if (!this.types.has(type)) this.types.set(type, state.nameOf(type) ?? "");
      actors.set(id, {
        ...actor,
        type: this.types.get(type) ?? "",
        surface: this.surfaces.get(id),
        wheels: this.wheels.get(id),
      });
    });
    return { ...match, actors };
  }

  private readSurfaces(): void {
    const old = this.surfaces;
    this.surfaces = new Map();
    const { ids, flags } = this.state.scene();
    ids.forEach((id, index) => {
      if (((flags[index] ?? 0) & ActorFlag.hasMesh) === 0) return;
      const known = old.get(id);
      const mesh = this.state.mesh(id, known);
      if (known && mesh === known) this.surfaces.set(id, known);
      else if (mesh)
        this.surfaces.set(id, { ...mesh, bounds: new Box3().setFromArray(mesh.corners) });
    });
  }
}
