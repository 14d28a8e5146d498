import { type Happening, type Part, pointsOf } from "../state/happening";
import { sentence } from "../state/readings";
import { type Child, h } from "./dom";

/** An event's name, then each of its fields that holds anything. `named` shows an entity. */
export function eventLine(happening: Happening, named: (part: Part) => Child): Child[] {
  const field = (path: string, value: Child): Child =>
    h("span", { class: "part" }, h("small", {}, `${path.replaceAll("_", " ")} `), value);
  const short = (text: string): string =>
    /^-?\d+\.\d{3,}$/.test(text) ? Number(text).toFixed(2) : text;
  return [
    h("b", {}, sentence(happening.name)),
    ...happening.parts
      .filter(
        ({ path, text, entity }) =>
          entity !== 0 && text !== "" && !/\.([xyz]|size|present)$/.test(path),
      )
      .map((part) => field(part.path, part.entity ? named(part) : h("bdi", {}, short(part.text)))),
    ...[...pointsOf(happening)].map(([name, point]) =>
      field(
        name,
        point
          .toArray()
          .map((axis) => axis.toFixed(1))
          .join(", "),
      ),
    ),
  ].flatMap((child) => [child, " "]);
}
