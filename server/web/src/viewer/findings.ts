// What checking the replay found, where it is not `ok`.

import { button, type Child, h } from "../ui/dom";
import type { Difference, Divergence, Outline, Owner } from "./messages";

/** Goes to a tick, and to the first of these owners that is there. */
export type Jump = (tick: number, owners?: Owner[]) => void;

const troubles: Record<string, string | undefined> = {
  diverged: "This build does not play this replay as it was recorded.",
  incomplete: "This replay was cut short.",
  damaged: "This replay is damaged.",
  incompatible: "This build cannot play this replay.",
};

/** Those whose values differ come before those that only one run has. */
export function suspects({ fields }: Divergence): Owner[] {
  const isValue = ({ field }: Difference): boolean => !field.startsWith("(");
  return [...fields.filter(isValue), ...fields];
}

function headline({ status, runs, divergence, failure, changes }: Outline): string {
  const [first, second] = runs;
  if (failure !== undefined) return `The game failed on tick ${failure}.`;
  if (divergence && first?.label === "This replay")
    return `The two replays first differ at tick ${divergence.tick}.`;
  const subject = changes.length > 0 ? `With ${changes.join(" ")}, this build` : "This build";
  if (divergence)
    return `${subject} diverges from the recording at tick ${divergence.tick}.${second ? "" : " From there on you see the rerun."}`;
  if (status === "ok") return `${subject} plays all that was compared as it was recorded.`;
  return `${troubles[status] ?? `This replay is ${status}.`}${first?.isRerun ? ` Its first ${first.ticks} ticks are shown.` : ""}`;
}

/** A strip across the viewer, for a replay that has something wrong with it or is not shown as it is. */
export function banner(outline: Outline, jump: Jump): Child {
  const { status, message, changes, divergence, failure, runs } = outline;
  if (status === "ok" && message === "" && changes.length === 0 && !divergence) return false;
  const sentences = [
    message && message.charAt(0).toUpperCase() + message.slice(1).replace(/([^.])$/, "$1."),
    status !== "ok" && !divergence && changes.length > 0 && `In force: ${changes.join(" ")}.`,
    runs[0]?.isRerun === false &&
      `You see the input and ${runs[0].traced ? "the recorded states" : "only the keyframes"}, with no events or actions.`,
    runs[1] &&
      !runs[1].isRerun &&
      !runs[1].traced &&
      `Of “${runs[1].label}” you see only the keyframes.`,
  ];
  const tick = failure ?? divergence?.tick;
  return h(
    "div",
    { class: "banner", role: "status", "data-status": divergence ? "diverged" : status },
    h("p", {}, h("b", {}, headline(outline)), " ", sentences.filter(Boolean).join(" ")),
    tick !== undefined &&
      button({}, () => jump(tick, divergence && suspects(divergence)), "Jump to it"),
  );
}

/** The differing fields, each a way to its owner. */
export function differenceList(
  { tick, fieldsTick, fields, fieldCount }: Divergence,
  jump: Jump,
): HTMLElement {
  const remark =
    fields.length === 0
      ? "No keyframe shows which fields differ. The build that recorded it can, with --against, and so can a recording with --trace."
      : fieldsTick !== tick &&
        `These are from the next keyframe, at tick ${fieldsTick}. Use --against, or record with --trace, to get those of tick ${tick}.`;
  return h(
    "div",
    { class: "differences" },
    remark && h("p", { class: "muted" }, remark),
    ...fields.map((field) =>
      button(
        {},
        () => jump(fieldsTick, [field]),
        h("b", {}, [field.component, field.field].join(field.field.startsWith("(") ? " " : ".")),
        h("small", {}, field.owner),
        h("code", {}, `${field.expected} became `, h("span", { class: "differs" }, field.actual)),
      ),
    ),
    fieldCount > fields.length &&
      h("p", { class: "muted" }, `and ${fieldCount - fields.length} more`),
  );
}
