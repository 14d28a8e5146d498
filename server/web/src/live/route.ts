// Where the page is, which it keeps after the # of its address so that a reload returns there.

export const mostLocalSeats = 4;
export const mostNameBytes = 64;

export interface Destination {
  /** Empty for any match with room. */
  match: string;
  /** None to spectate. */
  seats: number;
  /** To play by snapshots even where rollback is allowed. */
  snapshots?: boolean;
}

export function linkTo({ match, seats, snapshots }: Destination): string {
  const parameters = new URLSearchParams({ [seats > 0 ? "play" : "watch"]: match });
  if (seats > 1) parameters.set("seats", String(seats));
  if (snapshots) parameters.set("by", "snapshots");
  return `#${parameters.toString()}`;
}

/** Undefined for the lobby. */
export function destinationOf(parameters: URLSearchParams): Destination | undefined {
  const [play, watch] = [parameters.get("play"), parameters.get("watch")];
  const snapshots = parameters.get("by") === "snapshots";
  if (play === null) return watch === null ? undefined : { match: watch, seats: 0, snapshots };
  const seats = Math.floor(Number(parameters.get("seats"))) || 1;
  return { match: play, seats: Math.min(Math.max(seats, 1), mostLocalSeats), snapshots };
}
