import { type Client, type Info, open, type Options } from "@reprise/client";
import { type Claim, heldSeats, playerName, token } from "./memory";
import { type Destination, mostNameBytes } from "./route";

const connectSeconds = 10;

/** "Ada", "Ada 2", "Ada 3". */
function namesFor(seats: number): string[] {
  const name = playerName.get() || "Player";
  const { read } = new TextEncoder().encodeInto(name, new Uint8Array(mostNameBytes - 2));
  return Array.from({ length: seats }, (_, index) =>
    index === 0 ? name : `${name.slice(0, read)} ${index + 1}`,
  );
}

function spell({ seat, secret }: Claim): string {
  return `${seat}:${secret.map((byte) => byte.toString(16).padStart(2, "0")).join("")}`;
}

function claimOf(client: Client, player: number): Claim {
  const [seat, secret] = client.seat(player)?.claim.split(":") ?? [];
  return {
    seat: Number(seat),
    secret: (secret?.match(/../g) ?? []).map((hex) => parseInt(hex, 16)),
  };
}

/**
 * Joins a match until `signal` aborts. The seats that this tab held come first, and if they are
 * gone it takes new ones. `changed` comes with each change of status.
 */
export async function join(
  destination: Destination,
  signal: AbortSignal,
  changed: (client: Client, info: Info) => void,
): Promise<void> {
  const { match, seats } = destination;
  const held = heldSeats.get();
  const claims = held?.match === match && held.claims.length === seats ? held.claims : [];
  const address = new URL("ws", location.href);
  address.protocol = address.protocol.replace("http", "ws");

  const onStatus: Options["onStatus"] = (info) => {
    if (seats > 0 && info.farewell) {
      heldSeats.set(null);
    } else if (seats > 0 && info.joins > 0) {
      const taken = Array.from({ length: seats }, (_, player) => claimOf(client, player));
      heldSeats.set({ match: info.match, claims: taken });
    }
    const stale = info.farewell === "seat_lost" || info.farewell === "no_such_match";
    if (stale && info.joins === 0 && claims.length > 0) void join(destination, signal, changed);
    else changed(client, info);
  };
  const client = await open({
    address: address.href,
    match,
    token: token.get(),
    players: namesFor(seats).map((name, index) => ({
      name,
      claim: claims[index] && spell(claims[index]),
    })),
    connectTimeout: connectSeconds,
    // A server that is resumed holds the seats, however long it was away.
    reconnectTimeout: Infinity,
    // Where the server allows it, and the core has the game's code.
    rollback: destination.snapshots ? undefined : {},
    onStatus,
    onSnapshot: (info) => paceAnswer(client, info, signal),
  });

  const leave = (): void => {
    if (seats > 0 && client.info.status === "playing") heldSeats.set(null);
    client.close();
  };
  if (signal.aborted) leave();
  signal.addEventListener("abort", leave);
}

/** A match in step mode waits for our answer, so the page sets a pace that a person can play at. */
function paceAnswer(client: Client, info: Info, signal: AbortSignal): void {
  if (!info.awaitingAnswer) return;
  const answer = (): unknown => signal.aborted || client.answer();
  setTimeout(answer, (1000 * info.snapshotInterval) / info.tickRate);
}
