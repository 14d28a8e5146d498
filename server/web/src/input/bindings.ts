// A game's binding table, as in reprise/input/bindings.hpp.

import { sentence } from "../state/readings";
import type { HelpRows } from "../ui/help";

/** In the order of their stored numbers. */
export const travels = ["whole", "positive", "negative"] as const;

export interface Source {
  control: string;
  travel: (typeof travels)[number];
}

export interface Bindings {
  /** The name of every control, by number. */
  controls: string[];
  actions: { name: string; sources: Source[] }[];
  touchLayout: string;
}

/** The first controls are the axes. */
export const axisCount = 6;

export function isBound({ actions }: Bindings, control: string): boolean {
  return actions.some(({ sources }) => sources.some((source) => source.control === control));
}

const mouseButtons = ["Left click", "Middle click", "Right click", "Mouse back", "Mouse forward"];
const padButtons = "A B X Y LB RB LT RT Back Start L3 R3 ↑ ↓ ← → Home".split(" ");
const arrows: Record<string, string | undefined> = { Up: "↑", Down: "↓", Left: "←", Right: "→" };

/** A control as it is printed on the device. */
function caption({ control, travel }: Source): string {
  const [, family, rest = ""] = /^(Key|Digit|Arrow|Mouse|Gamepad|\w+Stick)(.+)/.exec(control) ?? [];
  if (!family) return sentence(control.replace(/^(.+)(Left|Right)$/, "$2-$1"));
  if (family === "Arrow") return arrows[rest] ?? control;
  if (family === "Mouse") return mouseButtons[Number(rest)] ?? control;
  if (family === "Gamepad") return `Pad ${padButtons[Number(rest)] ?? rest}`;
  if (!family.endsWith("Stick")) return rest;
  const directions = rest === "X" ? "↔→←" : "↕↓↑";
  return `${sentence(family)} ${directions.charAt(travels.indexOf(travel))}`;
}

export function helpOf({ actions }: Bindings): HelpRows {
  return actions
    .filter(({ sources }) => sources.length > 0)
    .map(({ name, sources }) => [sentence(name), sources.map(caption)]);
}
