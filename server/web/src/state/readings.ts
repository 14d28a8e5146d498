// A game's own replicated numbers and flags, which the page shows without knowing what they mean.

import type { Leaf, Scope } from "./description";
import type { Row } from "./row";
import type { World } from "./world";

export interface Reading {
  /** "Ammo" for `Weapon.ammo`, but "Health" for `Health.points`. */
  label: string;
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
  "engine:presses",
  "engine:roster",
  "engine:swallowed",
]);

/** Names that say nothing without their component's. */
const vagueFields = /^(amount|count|current|left|points|remaining|total|value)$/;

/** "Move up" for "move-up", "move_up" or "MoveUp". */
export function sentence(identifier: string): string {
  const words = identifier.replace(/([a-z])([A-Z])/g, "$1 $2").replace(/[-_:]/g, " ");
  return words.charAt(0).toUpperCase() + words.slice(1).toLowerCase();
}

function isShown({ audience, path, kind }: Leaf): boolean {
  return audience !== "nobody" && !/[.[]/.test(path) && /int|fixed|boolean/.test(kind);
}

function read(row: Row, leaf: Leaf): Reading {
  const value = row.number(leaf.path);
  const form = leaf.kind === "boolean" ? "flag" : leaf.enumerators.size > 0 ? "choice" : "number";
  return {
    label: sentence(vagueFields.test(leaf.path) ? row.layout.name : leaf.path),
    value,
    text: leaf.kind === "fixed" ? value.toFixed(1) : row.format(leaf),
    form,
    isPublic: leaf.audience === "everyone",
  };
}

export function readingsOf(world: World, scope: Scope, key: number): Reading[] {
  return world
    .rowsOf(scope, key)
    .filter((row) => !engineTables.has(row.layout.name))
    .flatMap((row) =>
      [...row.layout.leaves.values()].filter(isShown).map((leaf) => read(row, leaf)),
    );
}
