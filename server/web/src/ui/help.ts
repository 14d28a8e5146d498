import { button, h } from "./dom";

/** What can be done, each with the controls that do it. */
export type HelpRows = [what: string, controls: string[]][];

/** Shows a dialog of controls under headings. Closing it gives the focus to `returnTo`. */
export function showHelp(sections: Record<string, HelpRows>, returnTo: HTMLElement): void {
  const dialog: HTMLDialogElement = h(
    "dialog",
    { class: "card help", "aria-label": "Controls" },
    h(
      "header",
      {},
      h("h2", {}, "Controls"),
      button({}, () => dialog.close(), "Close"),
    ),
    ...Object.entries(sections).flatMap(([title, rows]) => [
      h("h3", {}, title),
      h(
        "dl",
        {},
        ...rows.map(([what, controls]) =>
          h(
            "div",
            {},
            h("dt", {}, what),
            h("dd", {}, ...controls.map((name) => h("kbd", {}, name))),
          ),
        ),
      ),
    ]),
  );
  dialog.addEventListener("close", () => {
    dialog.remove();
    if (!document.querySelector(".notice:not([hidden])")) returnTo.focus();
  });
  returnTo.closest(".screen")?.append(dialog);
  dialog.showModal();
}
