// Who is ahead, as plain data that outlasts a connection.

import type { Result, Standing } from "@reprise/client";
import { readingsOf } from "./readings";
import { paletteColour, type Player, type Scene } from "./scene";

const mostGameColumns = 3;

export interface Rank {
  name: string;
  colour: number;
  team?: string;
  score: number;
  won: boolean;
  own: boolean;
  remark: string;
  /** The game's public numbers, by label. */
  numbers: [label: string, text: string][];
}

/** Winners first, forfeits last, then by score, as in a match's result. */
function ranked(players: Player[]): Player[] {
  const tier = ({ won, forfeited }: Player): number => (forfeited ? 2 : won ? 0 : 1);
  return [...players].sort((a, b) => tier(a) - tier(b) || b.score - a.score || a.index - b.index);
}

function rankOf(standing: Standing, ownSeats: number[], player?: Player, scene?: Scene): Rank {
  const { name, score, won, seat, index, forfeited } = standing;
  const own = seat !== undefined && ownSeats.includes(seat);
  const readings = scene && player ? readingsOf(scene.world, "entity", player.controller) : [];
  return {
    name,
    score,
    won,
    own,
    colour: player?.colour ?? paletteColour(index),
    team: player?.team,
    remark: forfeited
      ? "forfeited"
      : player?.away
        ? "away"
        : own
          ? "you"
          : seat === undefined
            ? "AI"
            : "",
    numbers: readings
      .filter(({ isPublic, form, label }) => isPublic && form !== "flag" && label !== "Team")
      .slice(0, mostGameColumns)
      // A controller's components start afresh on each level, unlike the score.
      .map(({ label, text }) => [scene?.laterRound ? `${label} this round` : label, text]),
  };
}

/** The first `most`, and one's own players wherever they stand. */
export function ranksIn(scene: Scene, ownSeats: number[], most: number): Rank[] {
  return ranked(scene.players)
    .filter(({ seat }, place) => place < most || ownSeats.includes(seat ?? -1))
    .map((player) => rankOf(player, ownSeats, player, scene));
}

/** A scene from before the end, which `isStale`, gives only teams and colours. */
export function finalRanks(
  { standings }: Result,
  ownSeats: number[],
  scene: Scene,
  isStale: boolean,
): Rank[] {
  const players = new Map(scene.players.map((player) => [player.index, player]));
  return standings.map((standing) =>
    rankOf(standing, ownSeats, players.get(standing.index), isStale ? undefined : scene),
  );
}

/** "Ada wins", "Blue wins", or "Match over" when no one did. */
export function verdict(ranks: Rank[]): string {
  const winners = ranks.filter(({ won }) => won);
  const [team, ...otherTeams] = new Set(winners.map((winner) => winner.team));
  if (winners.length === 0) return "Match over";
  if (team && otherTeams.length === 0) return `${team} wins`;
  const names =
    winners.length > 3
      ? `${winners.length} players`
      : winners.map(({ name }) => name).join(" and ");
  return `${names} ${winners.length > 1 ? "win" : "wins"}`;
}
