import { Chart, type Point, type Series } from "../ui/chart";
import { h, menu, setText } from "../ui/dom";
import { iconButton } from "../ui/icons";
import type { Playhead } from "./playhead";
import type { Replay } from "./replay";

const mostPlots = 4;
const mostPoints = 1000;
const runColours = ["#ffb454", "#7cc9ff"];

/** "Health.points@entity-12"; or "Health.points@player-0", which follows a player from pawn to pawn. */
export type PlotName = string;

class Plot {
  readonly element: HTMLElement;

  private readonly chart = new Chart();
  private readonly range = h("small", {});
  private readonly area: HTMLElement;
  private series: Series[] = [];
  /** The ticks that it shows, and how many it keeps to; 0 for all. */
  private window = { from: 0, end: 0, step: 1 };
  private span = 0;

  constructor(
    private readonly replay: Replay,
    private readonly playhead: Playhead,
    private readonly name: PlotName,
    label: string,
    close: () => void,
  ) {
    const { tickRate } = replay.outline;
    const spans = menu(
      `Span of ${label}`,
      [
        ["0", "All"],
        [String(60 * tickRate), "1 min"],
        [String(5 * tickRate), "5 s"],
      ],
      (ticks) => {
        this.span = Number(ticks);
        void this.fill();
      },
    );
    this.area = h("div", { class: "area" }, this.chart.element);
    this.area.addEventListener("click", ({ clientX }) => {
      const { left, width } = this.area.getBoundingClientRect();
      const { from, end } = this.window;
      playhead.step(
        Math.round(from + ((clientX - left) / width) * (end - 1 - from)) - playhead.tick,
      );
    });
    this.element = h(
      "div",
      { class: "plot", role: "group", "aria-label": `Plot of ${label}` },
      h(
        "header",
        {},
        h("bdi", {}, label),
        this.range,
        spans,
        iconButton("close", `Close the plot of ${label}`, close),
      ),
      this.area,
    );
    new ResizeObserver(() => this.draw()).observe(this.area);
  }

  update(): void {
    const { tick } = this.playhead;
    if (tick < this.window.from || tick >= this.window.end) void this.fill();
    const { from, end } = this.window;
    this.area.style.setProperty("--at", `${(100 * (tick - from)) / Math.max(1, end - 1 - from)}%`);
  }

  private async fill(): Promise<void> {
    const { replay } = this;
    const length = Math.min(this.span || Infinity, replay.ticks);
    const from = Math.min(
      Math.max(0, this.playhead.tick - Math.floor(length / 2)),
      replay.ticks - length,
    );
    const window = (this.window = {
      from,
      end: from + length,
      step: Math.ceil(length / mostPoints),
    });
    const [, field, scope, key] = /^(.*)@(\w+)-(\d+)$/.exec(this.name) ?? [];
    const query = { field, step: window.step, [scope === "player" ? "player" : "key"]: key };
    this.series = replay.reels.map(({ index }) => ({
      colour: runColours[index] ?? "",
      points: [],
    }));
    this.element.ariaBusy = "true";
    const fills = this.series.map(async ({ points }, run) => {
      for await (const part of replay.server.scan<{ points: Point[] }>(
        "plot",
        { ...query, run },
        from,
        window.end,
      )) {
        if (window !== this.window || !this.element.isConnected) return;
        points.push(...part.points);
        this.draw();
      }
    });
    // One run may lack a field that the other has.
    const failures = (await Promise.allSettled(fills)).flatMap((fill) =>
      fill.status === "rejected" ? (fill.reason as Error) : [],
    );
    if (window !== this.window) return;
    this.element.ariaBusy = "false";
    if (this.series.every(({ points }) => points.length === 0))
      setText(this.range, failures[0]?.message ?? "no value here");
  }

  private draw(): void {
    const { from, end, step } = this.window;
    // The first run is drawn last, and so on top.
    const range = this.chart.draw([...this.series].reverse(), from, end - 1, step);
    if (range)
      setText(this.range, range.map((value) => String(Number(value.toFixed(3)))).join(" to "));
  }
}

/** Fields over time, above the timeline. */
export class Plots {
  readonly element = h("div", { class: "plots" });

  private readonly open = new Map<PlotName, Plot>();

  constructor(
    private readonly replay: Replay,
    private readonly playhead: Playhead,
  ) {}

  get names(): PlotName[] {
    return [...this.open.keys()];
  }

  /** The oldest makes room. */
  add(name: PlotName, label: string): void {
    if (this.open.has(name)) return;
    if (this.open.size === mostPlots) this.close(this.names[0] ?? "");
    const plot = new Plot(this.replay, this.playhead, name, label, () => this.close(name));
    this.open.set(name, plot);
    this.element.append(plot.element);
  }

  close(name: PlotName): void {
    this.open.get(name)?.element.remove();
    this.open.delete(name);
  }

  update(): void {
    for (const plot of this.open.values()) plot.update();
  }
}
