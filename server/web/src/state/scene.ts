// What the page knows of every game: the engine's components, read out of a World.

import { MathUtils, Vector3 } from "three";
import { hashName } from "./description";
import type { Row } from "./row";
import type { World } from "./world";

/** All that lies within `radius` of an axis-aligned box with half extents `core`. */
export interface Body {
  core: Vector3;
  radius: number;
  offset: Vector3;
  channel: number;
  solid: boolean;
  hidden: boolean;
}

export interface Actor {
  id: number;
  position: Vector3;
  yaw: number;
  pitch: number;
  colour: number;
  body?: Body;
  /** Who possesses it. */
  player?: Player;
}

export interface Aim {
  yaw: number;
  pitch: number;
}

/** One camera rig, as in reprise/camera/camera.hpp. */
export interface Shot extends Aim {
  steering: string;
  follows: boolean;
  target: number;
  pivot: Vector3;
  distance: number;
  fieldOfView: number;
  damping: number;
  blend: number;
  blockedBy: number;
}

/** A controller, human or AI. */
export interface Player {
  id: number;
  seat?: number;
  name: string;
  index: number;
  colour: number;
  score: number;
  won: boolean;
  forfeited: boolean;
  away: boolean;
  acceptsInput: boolean;
  pawn: number;
  viewTarget: number;
  /** Only its owner is sent a player's aim. */
  aim?: Aim;
  /** The shot that its channel shows. */
  shot: Shot;
}

export interface Scene {
  world: World;
  phase: string;
  level: string;
  /** The tick on which the game's countdown ends, or 0. */
  deadline: number;
  actors: Map<number, Actor>;
  players: Player[];
}

export const noSeat = 0xffff;
const sceneryChannel = 1;
export const floorColour = 0x414c61;
const sceneryColour = 0x7d8aa3;
const palette = [0xff7a59, 0x4cc2ff, 0xffd04c, 0x6ee08c, 0xc792ff, 0xff7eb6, 0x45e0d0, 0xd4e157];

/** Whoever moves further than this between two scenes was put there, and does not glide. */
const teleportMetres = 4;

const firstPerson: Shot = {
  steering: "aim",
  follows: true,
  target: 0,
  pivot: new Vector3(0, 1.65, 0),
  distance: 0,
  yaw: 0,
  pitch: 0,
  fieldOfView: MathUtils.degToRad(70),
  damping: 0,
  blend: 0.25,
  blockedBy: 0,
};

export function paletteColour(index: number): number {
  return palette[index % palette.length] ?? sceneryColour;
}

function vector(row: Row, path: string): Vector3 {
  return new Vector3(row.number(`${path}.x`), row.number(`${path}.y`), row.number(`${path}.z`));
}

function readShot(channel: Row | undefined): Shot {
  const count = channel?.number("shots.size") ?? 0;
  if (!channel || count === 0) return firstPerson;
  let at = "shots[0]";
  for (let index = 1; index < count; ++index) {
    if (channel.number(`shots[${index}].priority`) >= channel.number(`${at}.priority`)) {
      at = `shots[${index}]`;
    }
  }
  return {
    steering: channel.text(`${at}.steering`),
    follows: channel.flag(`${at}.follows`),
    target: channel.number(`${at}.target`),
    pivot: vector(channel, `${at}.pivot`),
    distance: channel.number(`${at}.distance`),
    yaw: channel.number(`${at}.yaw`),
    pitch: channel.number(`${at}.pitch`),
    fieldOfView: channel.number(`${at}.field_of_view`),
    damping: channel.number(`${at}.damping`),
    blend: channel.number(`${at}.blend`),
    blockedBy: channel.number(`${at}.blocked_by`),
  };
}

function readPlayer(world: World, id: number, controller: Row): Player {
  const state = world.row("PlayerState", id);
  const steer = world.row("Steer", id);
  const seat = controller.number("seat");
  const pawn = controller.number("pawn");
  const index = state?.number("index") ?? 0;
  return {
    id,
    seat: seat === noSeat ? undefined : seat,
    name: state?.text("name") ?? `Controller ${id}`,
    index,
    colour:
      world.row("Appearance", pawn)?.number("colour") ??
      (pawn ? paletteColour(index) : sceneryColour),
    score: state?.number("score") ?? 0,
    won: state?.flag("won") ?? false,
    forfeited: state?.flag("forfeited") ?? false,
    away: controller.flag("away"),
    acceptsInput: controller.flag("accepts_input"),
    pawn,
    viewTarget: controller.number("view_target"),
    aim: steer && { yaw: steer.number("aim.yaw"), pitch: steer.number("aim.pitch") },
    shot: readShot(world.row("CameraChannel", id)),
  };
}

/** For an actor with no Appearance and no player. */
function plainColour(type: string, body?: Body): number {
  if (body?.channel !== sceneryChannel || body.radius > 0) return paletteColour(hashName(type));
  const isFlat = Math.min(body.core.x, body.core.z) > 4 * body.core.y;
  return isFlat ? floorColour : sceneryColour;
}

function readActor(world: World, id: number, transform: Row, player?: Player): Actor {
  const collider = world.row("Collider", id);
  const appearance = world.row("Appearance", id);
  const body = collider && {
    core: vector(collider, "shape.core"),
    radius: collider.number("shape.radius"),
    offset: vector(collider, "offset"),
    channel: collider.number("channel"),
    solid: collider.flag("blocks"),
    hidden: appearance?.flag("hidden") ?? false,
  };
  const colour =
    appearance?.number("colour") ?? player?.colour ?? plainColour(typeOf(world, id), body);
  const [yaw, pitch] = [transform.number("yaw"), transform.number("pitch")];
  return { id, position: vector(transform, "position"), yaw, pitch, colour, body, player };
}

/** An entity's class. */
export function typeOf(world: World, id: number): string {
  return world.row("Entity", id)?.text("type") ?? "";
}

const scenes = new WeakMap<World, Scene>();

export function sceneOf(world: World): Scene {
  let scene = scenes.get(world);
  if (!scene) {
    const players = [...world.table("Controller")].map(([id, row]) => readPlayer(world, id, row));
    const byPawn = new Map(players.map((player) => [player.pawn, player]));
    const actors = new Map<number, Actor>();
    for (const [id, transform] of world.table("Transform")) {
      actors.set(id, readActor(world, id, transform, byPawn.get(id)));
    }
    const match = world.row("MatchState", 0);
    scene = {
      world,
      phase: match?.text("phase") ?? "waiting",
      level: match?.text("level") ?? "",
      deadline: match?.number("deadline") ?? 0,
      actors,
      players: players.sort((a, b) => a.index - b.index),
    };
    scenes.set(world, scene);
  }
  return scene;
}

/** The same direction, from minus to plus half a turn. */
export function wrapAngle(radians: number): number {
  return MathUtils.euclideanModulo(radians + Math.PI, 2 * Math.PI) - Math.PI;
}

export function mixAims(from: Aim, to: Aim, part: number): Aim {
  return {
    yaw: from.yaw + wrapAngle(to.yaw - from.yaw) * part,
    pitch: MathUtils.lerp(from.pitch, to.pitch, part),
  };
}

/** `from`, with its actors and aims moved `part` of the way to where they are in `to`. */
export function interpolate(from: Scene, to: Scene, part: number): Scene {
  if (from === to || part <= 0) return from;
  const actors = new Map(from.actors);
  for (const [id, actor] of from.actors) {
    const next = to.actors.get(id);
    if (next && actor.position.distanceTo(next.position) < teleportMetres) {
      const position = actor.position.clone().lerp(next.position, part);
      actors.set(id, { ...actor, ...mixAims(actor, next, part), position });
    }
  }
  const aims = new Map(to.players.map(({ id, aim }) => [id, aim]));
  const players = from.players.map((player) => {
    const next = aims.get(player.id);
    return player.aim && next ? { ...player, aim: mixAims(player.aim, next, part) } : player;
  });
  return { ...from, actors, players };
}
