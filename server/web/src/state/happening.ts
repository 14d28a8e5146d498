// A game's event, live or from a replay, and what it looks like in the world.

import { Vector3 } from "three";
import type { Scene } from "./scene";

export interface Part {
  path: string;
  text: string;
  /** If it is a handle. 0 is none. */
  entity?: number;
  /** The name of that entity's player. */
  who?: string;
}

export interface Happening {
  tick: number;
  name: string;
  parts: Part[];
}

/** A burst at `to`, and a streak that leads there. */
export interface Flash {
  from?: Vector3;
  to: Vector3;
  /** The controllers that caused it and that it struck, or 0. */
  by: number;
  on: number;
  /** From 0 to 1. */
  age: number;
}

export const flashSeconds = 0.25;

/** The vectors among its parts, by name. */
export function pointsOf({ parts }: Happening): Map<string, Vector3> {
  const points = new Map<string, Vector3>();
  for (const { path, text } of parts) {
    const [, name, axis = ""] = /^(.+)\.([xyz])$/.exec(path) ?? [];
    if (name)
      points.set(
        name,
        (points.get(name) ?? new Vector3()).setComponent("xyz".indexOf(axis), Number(text)),
      );
  }
  return points;
}

/** Its first entity is taken for the cause, and its second for what was struck. */
export function flashOf(happening: Happening, scene: Scene): Flash | undefined {
  const [cause, struck] = happening.parts
    .flatMap(({ entity }) => entity ?? [])
    .map((id) => {
      const player = scene.players.find(
        ({ controller, pawn }) => id !== 0 && (controller === id || pawn === id),
      );
      const actor = scene.actors.get(player?.pawn ?? id);
      const place = actor?.position.clone().add(actor.body?.offset ?? new Vector3());
      return { controller: player?.controller ?? 0, place };
    });
  const points = pointsOf(happening);
  const from = points.get("from") ?? cause?.place;
  const to =
    ["to", "point", "position", "where"].map((name) => points.get(name)).find(Boolean) ??
    struck?.place;
  const players = { by: cause?.controller ?? 0, on: struck?.controller ?? 0, age: 0 };
  return to ? { from, to, ...players } : from && { to: from, ...players };
}
