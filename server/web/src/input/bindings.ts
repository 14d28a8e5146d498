// A game's binding table, and how to show it.

import type { Action } from "@reprise/client";
import { sentence } from "../state/readings";
import type { HelpRows } from "../ui/help";

export interface Bindings {
  actions: Action[];
  touchLayout: string;
}

export function isBound({ actions }: Bindings, control: string): boolean {
  return actions.some(({ controls }) => controls.includes(control));
}

/** Which player at this screen an action is for: "p2-up" is the second's, and most are the first's. */
export function playerOf(action: string): number {
  return Number(/^p([1-4])-/.exec(action)?.[1] ?? 1) - 1;
}

/** What is printed on each key, by its code, where the browser tells. */
export async function keyCaps(): Promise<ReadonlyMap<string, string>> {
  const { keyboard } = navigator as {
    keyboard?: { getLayoutMap(): Promise<ReadonlyMap<string, string>> };
  };
  return (await keyboard?.getLayoutMap().catch(() => undefined)) ?? new Map();
}

const mouseButtons = ["Left click", "Middle click", "Right click", "Mouse back", "Mouse forward"];
const padButtons = "A B X Y LB RB LT RT Back Start L3 R3 ↑ ↓ ← → Home".split(" ");
const arrows: Record<string, string | undefined> = { Up: "↑", Down: "↓", Left: "←", Right: "→" };

/** A control as it is printed on the device. */
export function caption(bound: string, caps: ReadonlyMap<string, string>): string {
  const cap = caps.get(bound);
  if (cap) return cap.toUpperCase();
  const control = bound.replace(/[+-]$/, "");
  const [, family, rest = ""] = /^(Key|Digit|Arrow|Mouse|Gamepad|\w+Stick)(.+)/.exec(control) ?? [];
  if (!family) return sentence(control.replace(/^(.+)(Left|Right)$/, "$2-$1"));
  if (family === "Arrow") return arrows[rest] ?? control;
  if (family === "Mouse") return mouseButtons[Number(rest)] ?? control;
  if (family === "Gamepad") return `Pad ${padButtons[Number(rest)] ?? rest}`;
  if (!family.endsWith("Stick")) return rest;
  const directions = rest === "X" ? "↔→←" : "↕↓↑";
  return `${sentence(family)} ${directions.charAt(["", "+", "-"].indexOf(bound.slice(control.length)))}`;
}

export function helpOf({ actions }: Bindings, caps: ReadonlyMap<string, string>): HelpRows {
  return actions
    .filter(({ controls }) => controls.length > 0)
    .map(({ name, controls }) => [
      sentence(name),
      controls.map((control) => caption(control, caps)),
    ]);
}
