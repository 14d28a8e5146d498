// GET /api/matches.

export interface Listed {
  name: string;
  game: string;
  paused: boolean;
  waiting: boolean;
  by_name_only: boolean;
  ticks: number;
  tick_rate: number;
  seats: number;
  free_seats: number;
  players: { name: string }[];
  spectators: number;
}

export interface Listing {
  matches: Listed[];
  /** Whether to join a match that is not there starts it. */
  players_create: boolean;
  draining: boolean;
}

export async function fetchListing(
  token: string,
  signal: AbortSignal,
): Promise<Listing | "locked" | "unreachable"> {
  try {
    const headers = token ? { Authorization: `Bearer ${encodeURI(token)}` } : undefined;
    const response = await fetch("api/matches", { headers, signal, cache: "no-store" });
    if (response.status === 401 || response.status === 403) return "locked";
    return response.ok ? ((await response.json()) as Listing) : "unreachable";
  } catch {
    return "unreachable";
  }
}
