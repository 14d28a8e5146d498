// What the server tells its own page of a game, beyond what any client is sent.

/** A command, or a part of one. */
export interface Form {
  name: string;
  control:
    "flag" | "number" | "choice" | "text" | "entity" | "vector" | "record" | "list" | "optional";
  /** The most items of a list, or bytes of a text. */
  count: number;
  choices: string[];
  children: Form[];
}

export interface GameFacts {
  teams: boolean;
  /** The classes that have one. */
  models: string[];
  /** The events that may be dropped. */
  cosmetic: string[];
  commands: Form[];
}

const noFacts: GameFacts = { teams: false, models: [], cosmetic: [], commands: [] };

export function gameAddress(name: string, more: Record<string, string> = {}): string {
  return `game?${new URLSearchParams({ name, ...more }).toString()}`;
}

/** A replay may be of a game that this server lacks. */
export async function fetchFacts(game: string): Promise<GameFacts> {
  const response = await fetch(gameAddress(game)).catch(() => undefined);
  return response?.ok ? ((await response.json()) as GameFacts) : noFacts;
}
