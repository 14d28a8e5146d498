import { clock, h, setText } from "../ui/dom";
import type { HelpRows } from "../ui/help";
import { icon, iconButton } from "../ui/icons";
import { type Playhead, speeds } from "./playhead";
import type { Replay } from "./replay";
import { Timeline } from "./timeline";

export const transportHelp: HelpRows = [
  ["Play, pause", ["Space"]],
  ["One tick", ["←", "→"]],
  ["One second", ["Shift ←", "Shift →"]],
  ["Previous, next mark", ["[", "]"]],
  ["Start, end", ["Home", "End"]],
  ["Slower, faster", ["−", "+"]],
];

/** The timeline and the buttons under it. */
export class Transport {
  readonly element: HTMLElement;
  readonly timeline: Timeline;

  private readonly play: HTMLButtonElement;
  private readonly time = h("span", { class: "time" });
  private readonly tick = h("input", { type: "number", min: 0, inputmode: "numeric" });
  private readonly speed = h(
    "select",
    { "aria-label": "Speed", title: "Speed" },
    ...speeds.map((value) => h("option", { value }, `${value}×`)),
  );
  private shownTick?: number;

  constructor(
    private readonly playhead: Playhead,
    private readonly replay: Replay,
    plots: HTMLElement,
    cameraMenu: HTMLElement,
  ) {
    this.timeline = new Timeline(replay, (tick) => playhead.seek(tick));
    this.play = iconButton("play", "Play", () => playhead.toggle());
    this.play.classList.add("primary");
    this.tick.max = String(playhead.last);
    this.tick.addEventListener("focus", () => playhead.step(0));
    this.tick.addEventListener("change", () => {
      playhead.seek(this.tick.valueAsNumber);
      this.shownTick = undefined;
    });
    this.speed.addEventListener("change", () => (playhead.speed = Number(this.speed.value)));

    this.element = h(
      "footer",
      { class: "transport" },
      plots,
      this.timeline.element,
      h(
        "div",
        { class: "buttons" },
        iconButton("markBack", "Previous mark", () => this.jump(-1)),
        iconButton("stepBack", "Step back", () => playhead.step(-1)),
        this.play,
        iconButton("stepForward", "Step forward", () => playhead.step(1)),
        iconButton("markForward", "Next mark", () => this.jump(1)),
      ),
      this.time,
      h("div", { class: "choices" }, h("label", {}, "Tick", this.tick), this.speed, cameraMenu),
    );
  }

  show(): void {
    const { tick, last, playing, speed } = this.playhead;
    const label = playing ? "Pause" : "Play";
    if (this.play.title !== label) {
      this.play.title = this.play.ariaLabel = label;
      this.play.replaceChildren(icon(playing ? "pause" : "play"));
    }
    if (this.speed.value !== String(speed)) this.speed.value = String(speed);
    if (tick === this.shownTick) return;
    this.shownTick = this.tick.valueAsNumber = tick;
    this.timeline.show(tick);
    const { tickRate } = this.replay.outline;
    setText(this.time, `${clock(tick / tickRate)} / ${clock((last + 1) / tickRate)}`);
  }

  /** Whether the key was one of ours. */
  press({ key, shiftKey }: KeyboardEvent): boolean {
    const { playhead } = this;
    const stride = shiftKey ? this.replay.outline.tickRate : 1;
    const actions: Record<string, (() => void) | undefined> = {
      " ": () => playhead.toggle(),
      ArrowLeft: () => playhead.step(-stride),
      ArrowRight: () => playhead.step(stride),
      "[": () => this.jump(-1),
      "]": () => this.jump(1),
      Home: () => playhead.seek(0),
      End: () => playhead.seek(playhead.last),
      "-": () => playhead.changeSpeed(-1),
      "+": () => playhead.changeSpeed(1),
      "=": () => playhead.changeSpeed(1),
    };
    actions[key]?.();
    return key in actions;
  }

  private jump(direction: 1 | -1): void {
    const { playhead } = this;
    playhead.step(this.timeline.markFrom(playhead.tick, direction) - playhead.tick);
  }
}
