// What checking the replay found, where it is not `ok`.

import { button, type Child, h } from "../ui/dom";
import type { Divergence, Outline, Owner } from "./messages";

export type Jump = (tick: number, owner?: Owner) => void;

const troubles: Record<string, string | undefined> = {
  incomplete: "This replay was cut short.",
  damaged: "This replay is damaged.",
  crashed: "The game failed during this replay.",
};

/** A strip across the viewer, for a replay that has something wrong with it or is only partly compared. */
export function banner({ status, message, ticks, divergence }: Outline, jump: Jump): Child {
  if (status === "ok" && message === "") return false;
  const headline = divergence
    ? `This build diverges from the recording at tick ${divergence.tick}.`
    : status === "ok"
      ? "Nothing that was compared differs."
      : `${troubles[status] ?? `This replay is ${status}.`} Its first ${ticks} ticks are shown.`;
  return h(
    "div",
    { class: "banner", role: "status", "data-status": status },
    h(
      "p",
      {},
      h("b", {}, headline),
      " ",
      h("span", {}, divergence ? `From there on you see the rerun. ${message}` : message),
    ),
    divergence && button({}, () => jump(divergence.tick, divergence.fields[0]), "Jump to it"),
  );
}

/** The differing fields, each a way to its owner. */
export function differenceList(
  { tick, fieldsTick, fields, fieldCount }: Divergence,
  jump: Jump,
): HTMLElement {
  const remark =
    fields.length === 0
      ? "The replay holds no later state to compare with. Record with --trace to get the fields."
      : fieldsTick !== tick &&
        `These are from the next keyframe, at tick ${fieldsTick}. Record with --trace to get those of tick ${tick}.`;
  return h(
    "div",
    { class: "differences" },
    remark && h("p", { class: "muted" }, remark),
    ...fields.map((field) =>
      button(
        {},
        () => jump(fieldsTick, field),
        h("b", {}, [field.component, field.field].join(field.field.startsWith("(") ? " " : ".")),
        h("small", {}, field.owner),
        h(
          "code",
          {},
          `recorded ${field.expected}, now `,
          h("span", { class: "differs" }, field.actual),
        ),
      ),
    ),
    fieldCount > fields.length &&
      h("p", { class: "muted" }, `and ${fieldCount - fields.length} more`),
  );
}
