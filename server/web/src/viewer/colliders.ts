import { Quaternion, Vector3 } from "three";
import type { Sketch } from "../draw/lines";
import type { Actor, Body } from "../state/scene";

const arcSegments = 4;
const axes = [0, 1, 2];

/** Loops round a rounded box: two about each axis, at the ends of its core. */
function loopsOf({ core, radius, offset }: Body): Vector3[][] {
  return axes.flatMap((axis) => {
    const [across, up] = [(axis + 1) % 3, (axis + 2) % 3];
    const ends = new Set([-core.getComponent(axis), core.getComponent(axis)]);
    const steps = radius > 0 ? arcSegments + 1 : 1;
    return [...ends].map((end) =>
      Array.from({ length: 4 * steps }, (_, index) => {
        const quarter = Math.floor(index / steps);
        const angle = ((quarter + (index % steps) / arcSegments) * Math.PI) / 2;
        return new Vector3()
          .setComponent(axis, end)
          .setComponent(
            across,
            (quarter % 3 ? -1 : 1) * core.getComponent(across) + radius * Math.cos(angle),
          )
          .setComponent(
            up,
            (quarter < 2 ? 1 : -1) * core.getComponent(up) + radius * Math.sin(angle),
          )
          .add(offset);
      }),
    );
  });
}

/** The edges of an actor's collider, even a hidden one. */
export function outline(
  sketch: Sketch,
  { body, surface, position, turn }: Actor,
  colour: number,
): void {
  if (!body) return;
  const triangle = (first: number): Vector3[] =>
    axes.map((corner) => new Vector3().fromArray(surface?.corners ?? [], 9 * first + 3 * corner));
  const loops = surface
    ? Array.from(surface.surfaces, (_, index) => triangle(index))
    : loopsOf(body);
  for (const loop of loops) {
    for (const point of loop) point.applyQuaternion(turn ?? new Quaternion()).add(position);
    loop.forEach((point, index) => sketch.add(loop.at(index - 1) ?? point, point, colour));
  }
}
