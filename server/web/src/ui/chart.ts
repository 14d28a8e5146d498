import { h } from "./dom";

/** The lowest and highest value from `at` up to the next point. */
export type Point = [at: number, low: number, high: number];

export interface Series {
  colour: string;
  points: Point[];
}

/** Sizes a canvas to its element, and gives a cleared context that works in CSS pixels. */
export function freshContext(canvas: HTMLCanvasElement): CanvasRenderingContext2D | null {
  canvas.width = Math.ceil(canvas.clientWidth * devicePixelRatio);
  canvas.height = Math.ceil(canvas.clientHeight * devicePixelRatio);
  const context = canvas.getContext("2d");
  context?.scale(devicePixelRatio, devicePixelRatio);
  return context;
}

/** Values over time. */
export class Chart {
  readonly element = h("canvas", { class: "chart", "aria-hidden": true });

  /**
   * Points further apart than `step` are not joined. It shows `floor` even if no value is so low.
   * Gives the range that it shows, if there is any point.
   */
  draw(
    all: Series[],
    from: number,
    to: number,
    step: number,
    floor = Infinity,
  ): [number, number] | undefined {
    const points = all.flatMap((series) => series.points);
    const low = points.reduce((least, point) => Math.min(least, point[1]), floor);
    const high = points.reduce((most, point) => Math.max(most, point[2]), low);
    const { clientWidth: width, clientHeight: height } = this.element;
    const yOf = (value: number): number =>
      height - 2 - ((height - 4) * (value - low)) / (high - low || 1);
    const context = freshContext(this.element);
    if (!context || points.length === 0) return undefined;
    context.lineWidth = 1.5;
    context.lineJoin = context.lineCap = "round";
    for (const series of all) {
      context.beginPath();
      let last = -Infinity;
      for (const [at, least, most] of series.points) {
        const x = (width * (at - from)) / (to - from || 1);
        if (at - last > step) context.moveTo(x - 0.1, yOf(least));
        context.lineTo(x, yOf(least));
        context.lineTo(x, yOf(most));
        last = at;
      }
      context.strokeStyle = series.colour;
      context.stroke();
    }
    return [low, high];
  }
}
