import { type Child, h } from "../ui/dom";
import { Scoreboard } from "../ui/scoreboard";
import { Tabs } from "../ui/tabs";
import { EventsPanel } from "./events";
import { differenceList, type Jump } from "./findings";
import { Inspector } from "./inspector";
import type { Still } from "./messages";
import { idOf } from "./owners";
import type { Playhead } from "./playhead";
import type { Moment } from "./reel";
import type { Replay } from "./replay";
import { SeatsPanel } from "./seats";

/** The tabs beside the viewer's picture. */
export class Panels {
  readonly tabs: Tabs;
  readonly inspector: Inspector;

  private readonly seats = new SeatsPanel();
  private readonly events: EventsPanel;
  private readonly scoreboard = new Scoreboard();
  private shown: (Still | string)[] = [];

  constructor(
    replay: Replay,
    playhead: Playhead,
    jump: Jump,
    plot: (field: string) => void,
    switches: Child[],
  ) {
    const { divergence, metadata } = replay.outline;
    this.inspector = new Inspector(plot, divergence);
    this.events = new EventsPanel(replay, playhead, jump);
    const labels = metadata.flatMap(([key, value]) => [
      h("dt", {}, key),
      h("dd", { dir: "auto" }, value),
    ]);
    this.tabs = new Tabs({
      State: [this.inspector.element],
      Input: [this.seats.element],
      Events: [this.events.element],
      Scores: [
        this.scoreboard.element,
        labels.length > 0 && h("h4", {}, "Metadata"),
        h("dl", { class: "metadata" }, ...labels),
      ],
      Show: switches,
      ...(divergence && { Differences: [differenceList(divergence, jump)] }),
    });
  }

  show([first, other]: Moment[], seat?: number): void {
    const wanted = [first?.still ?? "", other?.still ?? "", idOf(this.inspector.owner)];
    if (!first || wanted.every((part, at) => part === this.shown[at])) return;
    this.shown = wanted;
    this.inspector.show(first, other, seat);
    this.seats.show(first.scene, first.still);
    this.events.show(first.still);
    this.scoreboard.show(first.scene);
  }
}
