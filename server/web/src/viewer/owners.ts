// The things that the inspector can show, and their names.

import { sentence } from "../state/readings";
import { type Player, type Scene, typeOf } from "../state/scene";
import { type Owner, scopes } from "./messages";

export const theMatch: Owner = { scope: "match", key: 0 };

/** "entity-12", as in a link. */
export function idOf({ scope, key }: Owner): string {
  return `${scope}-${key}`;
}

export function ownerOf(id: string): Owner | undefined {
  const [, name, key] = /^(\w+)-(\d+)$/.exec(id) ?? [];
  const scope = scopes.find((known) => known === name);
  return scope && { scope, key: Number(key) };
}

/** "#12 Soldier (Ada)", "Seat 3". */
export function labelOf({ world, actors }: Scene, { scope, key }: Owner): string {
  if (scope === "match") return "The match";
  if (scope === "pair") return `Row ${key}`;
  if (scope !== "entity") return `${sentence(scope)} ${key}`;
  const name = actors.get(key)?.player?.name ?? world.row("PlayerState", key)?.text("name");
  return `#${key} ${typeOf(world, key)}${name ? ` (${name})` : ""}`.trim();
}

/** The first `most` of each scope. */
export function ownersIn({ world }: Scene, most: number): Owner[] {
  const others = (["entity", "seat", "timer", "pair"] as const).flatMap((scope) => {
    const listed = [...world.components.values()].filter((component) =>
      scope === "entity" ? component.name === "Entity" : component.scope === scope,
    );
    const keys = new Set(listed.flatMap(({ name }) => [...world.owners(name)]));
    return [...keys]
      .sort((a, b) => a - b)
      .slice(0, most)
      .map((key) => ({ scope, key }));
  });
  return [theMatch, ...others];
}

/** What to plot a field of: an owner, or the player whose pawn or controller that is. */
export function subjectOf({ players }: Scene, owner: Owner): string {
  const isTheirs = ({ pawn, controller }: Player): boolean =>
    owner.scope === "entity" && [pawn, controller].includes(owner.key);
  const player = players.find(isTheirs);
  return player ? `player-${player.index}` : idOf(owner);
}

/** "Health.points of Ada", for "Health.points@player-0". */
export function plotLabel(scene: Scene, plot: string): string {
  const [field = "", subject = ""] = plot.split("@");
  const owner = ownerOf(subject);
  const name = owner
    ? labelOf(scene, owner)
    : scene.players.find(({ index }) => subject === `player-${index}`)?.name;
  return owner?.scope === "match" ? field : `${field} of ${name ?? subject}`;
}
