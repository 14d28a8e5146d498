import type { View } from "../camera/geometry";
import type { Player } from "../state/scene";

/** One part of the screen: a view, and the player whose view it is. */
export interface Pane {
  view: View;
  player?: Player;
}

/** From 0 to 1, from the top left. */
export interface Viewport {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** Split screen: two panes are stacked, and three or four take quarters. */
export function viewportOf(index: number, count: number): Viewport {
  const columns = count > 2 ? 2 : 1;
  const rows = count > 1 ? 2 : 1;
  return {
    x: (index % columns) / columns,
    y: Math.floor(index / columns) / rows,
    width: 1 / columns,
    height: 1 / rows,
  };
}
