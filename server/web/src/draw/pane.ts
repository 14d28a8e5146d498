import type { Seat } from "@reprise/client";
import type { View } from "../camera/geometry";
import type { Flash } from "../state/happening";
import type { Player, Scene } from "../state/scene";
import type { Sketch } from "./lines";

/** One part of the screen: a view, and the player whose view it is. */
export interface Pane {
  view: View;
  player?: Player;
  /** By default the whole screen. */
  viewport?: Seat["viewport"];
  /** By default its player's name, on a split screen. */
  label?: string;
}

/** A scene, what is drawn over it, and the panes that show it. */
export interface Picture {
  scene: Scene;
  panes: Pane[];
  flashes: Flash[];
  sketch?: Sketch;
}

export const wholeScreen: Seat["viewport"] = [0, 0, 1, 1];
