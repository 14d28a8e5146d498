// A game's own replicated numbers and flags, which the page shows without knowing what they mean.

import type { Field } from "@reprise/client";
import type { Component, Row, World } from "./world";

export interface Reading {
  /** "Ammo" for `Weapon.ammo`, but "Health" for `Health.points`. */
  label: string;
  component: string;
  value: number;
  text: string;
  /** A flag is a `bool`, and a choice an enum. */
  form: "number" | "flag" | "choice";
  /** Whether the other players are sent it too. */
  isPublic: boolean;
}

export const engineTables = new Set([
  "Appearance",
  "CameraChannel",
  "Character",
  "CharacterTuning",
  "Collider",
  "Controller",
  "Entity",
  "MatchState",
  "MoveIntent",
  "PlayerState",
  "PositionHistory",
  "Possession",
  "Steer",
  "Transform",
  "engine:alteration",
  "engine:body",
  "engine:contact",
  "engine:joint",
  "engine:map",
  "engine:presses",
  "engine:roster",
  "engine:swallowed",
]);

/** These are the engine's if they have this field, and otherwise a game's own of the name. */
const optionalTables = new Map([
  ["Chassis", "wheels[0].mount.x"],
  ["Compound", "pieces[0].shape.radius"],
  ["Hull", "surface"],
  ["Platform", "degrees_per_second"],
  ["RigidBody", "lock_turn.x"],
  ["Roll", "angle"],
  ["SlopeLimit", "steepest"],
]);

/** Names that say nothing without their component's. */
const vagueFields = /^(amount|count|current|left|points|remaining|total|value)$/;

/** "Move up" for "move-up", "move_up" or "MoveUp". */
export function sentence(identifier: string): string {
  const words = identifier.replace(/([a-z])([A-Z])/g, "$1 $2").replace(/[-_:]/g, " ");
  return words.charAt(0).toUpperCase() + words.slice(1).toLowerCase();
}

const forms: Partial<Record<Field["kind"], Reading["form"]>> = {
  boolean: "flag",
  enum: "choice",
  integer: "number",
  number: "number",
};

function read(row: Row, { path, kind, audience }: Field): Reading[] {
  const form = forms[kind];
  if (!form || audience === "nobody" || /[.[]/.test(path)) return [];
  const value = row.number(path);
  const label = sentence(vagueFields.test(path) ? row.component.name : path);
  const text = kind === "number" ? value.toFixed(1) : (row.text(path) ?? "");
  return [
    { label, component: row.component.name, value, text, form, isPublic: audience === "everyone" },
  ];
}

/** Those of a player's pawn and controller, each once, and no two with one label. */
export function playerReadings(world: World, pawn: number, controller: number): Reading[] {
  const shown = readingsOf(world, "entity", pawn);
  for (const reading of readingsOf(world, "entity", controller)) {
    const namesake = shown.find(({ label }) => label === reading.label);
    if (!namesake) shown.push(reading);
    else if (namesake.text !== reading.text || namesake.component !== reading.component)
      shown.push({ ...reading, label: `${reading.label} (player)` });
  }
  return shown;
}

export function readingsOf(world: World, scope: string, key: number): Reading[] {
  const isGeometry = ({ name, fields }: Component): boolean =>
    fields.some(({ path }) => path === optionalTables.get(name));
  return world
    .rowsOf(scope, key)
    .filter(({ component }) => !engineTables.has(component.name) && !isGeometry(component))
    .flatMap((row) => row.component.fields.flatMap((field) => read(row, field)));
}
