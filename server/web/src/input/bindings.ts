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

const mouseButtons = ["Left click", "Middle click", "Right click", "Mouse back", "Mouse forward"];
const padButtons = "A B X Y LB RB LT RT Back Start L3 R3 ↑ ↓ ← → Home".split(" ");
const arrows: Record<string, string | undefined> = { Up: "↑", Down: "↓", Left: "←", Right: "→" };

/** A control as it is printed on the device. */
function caption(bound: string): string {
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

export function helpOf({ actions }: Bindings): HelpRows {
  return actions
    .filter(({ controls }) => controls.length > 0)
    .map(({ name, controls }) => [sentence(name), controls.map(caption)]);
}
