import type { Seat } from "@reprise/client";
import type { View } from "../camera/geometry";
import type { Player } from "../state/scene";

/** One part of the screen: a view, and the player whose view it is. */
export interface Pane {
  view: View;
  player?: Player;
  /** By default the whole screen. */
  viewport?: Seat["viewport"];
}

export const wholeScreen: Seat["viewport"] = [0, 0, 1, 1];
