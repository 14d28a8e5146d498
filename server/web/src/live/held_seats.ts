// The seats that this browser's tabs hold, so that a player can come back to one after a reload,
// or after closing the tab.

import { Remembered } from "./memory";
import type { Destination } from "./route";

export interface Held {
  match: string;
  quick: boolean;
  /** One for each seat, as `Seat.claim` gives it. */
  claims: string[];
  /** When it was taken, in milliseconds since 1970. */
  since: number;
}

const keptMilliseconds = 24 * 3600 * 1000;
const mostKept = 20;
/** How long other tabs have to say which seats they are using. */
const askingMilliseconds = 500;

const everyTabs = new Remembered<Held[]>(() => localStorage, "reprise.held", []);
/** The first claim of those that this tab took last. */
const thisTabs = new Remembered(() => sessionStorage, "reprise.held", "");
const otherTabs = new BroadcastChannel("reprise.held");
let inUse: Held | undefined;

otherTabs.addEventListener("message", ({ data }) => {
  if (data === "which?" && inUse) otherTabs.postMessage(inUse.claims[0]);
});

function fits(held: Held, { match, seats }: Destination): boolean {
  return held.claims.length === seats && (match === "" ? held.quick : held.match === match);
}

/** What this tab held in a match when it last went from it. */
export function ownSeatsIn(match: string): Held | undefined {
  return everyTabs.get().find((held) => held.match === match && held.claims[0] === thisTabs.get());
}

/** This tab's own, or else those of a tab that has gone. */
export async function seatsToTakeBack(destination: Destination): Promise<Held | undefined> {
  const fitting = everyTabs.get().filter((held) => fits(held, destination));
  const own = fitting.find(({ claims }) => claims[0] === thisTabs.get());
  if (own || fitting.length === 0) return own;

  const taken = new Set<unknown>();
  const signal = AbortSignal.timeout(askingMilliseconds);
  otherTabs.addEventListener("message", ({ data }) => taken.add(data), { signal });
  otherTabs.postMessage("which?");
  await new Promise((done) => signal.addEventListener("abort", done));
  return fitting.find(({ claims }) => !taken.has(claims[0]));
}

export function hold(held: Held): void {
  forget(held);
  everyTabs.set([held, ...everyTabs.get()].slice(0, mostKept));
  thisTabs.set(held.claims[0] ?? "");
  inUse = held;
}

/** This tab has gone from its match, and any may take its seats back. */
export function standUp(): void {
  inUse = undefined;
}

export function forget({ claims }: Held): void {
  const isOther = (held: Held): boolean => held.claims[0] !== claims[0];
  everyTabs.set(
    everyTabs.get().filter((held) => isOther(held) && Date.now() - held.since < keptMilliseconds),
  );
}
