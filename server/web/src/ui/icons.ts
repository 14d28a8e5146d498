import { button } from "./dom";

const svg = "http://www.w3.org/2000/svg";

/** Strokes on a grid of 24 by 24. */
const paths = {
  logo: "M4.5 9.5A8 8 0 1 1 4.2 14M4 4.5v5h5M10.5 9v6l5-3z",
  back: "M14.5 5l-7 7 7 7",
  help: "M8.5 8.5a3.5 3.5 0 1 1 5.3 3c-1.1.7-1.8 1.4-1.8 3M12 18.9v.1",
  scores: "M5 20v-8M12 20V4M19 20V9",
  link: "M9.5 14.5l5-5M11 6.5l1.5-1.5a4.6 4.6 0 0 1 6.5 6.5L17.5 13M13 17.5L11.5 19A4.6 4.6 0 0 1 5 12.5L6.5 11",
  chat: "M4.5 5.5h15v10h-8l-4 4v-4h-3z",
  command: "M5 7l5 5-5 5M12.5 17.5H19",
  close: "M6 6l12 12M18 6L6 18",
  point: "M12 3v5M12 16v5M3 12h5M16 12h5M12 12h.1",
  play: "M7 4.5v15l12-7.5z",
  pause: "M8 5v14M16 5v14",
  stepBack: "M18 6v12l-9-6zM6 6v12",
  stepForward: "M6 6v12l9-6zM18 6v12",
  markBack: "M11 6l-6 6 6 6M19 6l-6 6 6 6",
  markForward: "M13 6l6 6-6 6M5 6l6 6-6 6",
  up: "M5 15.5l7-7 7 7",
  down: "M5 8.5l7 7 7-7",
  left: "M15.5 5l-7 7 7 7",
  right: "M8.5 5l7 7-7 7",
};

export type IconName = keyof typeof paths;

export function icon(name: IconName): SVGElement {
  const element = document.createElementNS(svg, "svg");
  element.setAttribute("viewBox", "0 0 24 24");
  element.setAttribute("aria-hidden", "true");
  element.appendChild(document.createElementNS(svg, "path")).setAttribute("d", paths[name]);
  return element;
}

export function iconButton(name: IconName, label: string, onClick: () => void): HTMLButtonElement {
  return button({ class: "icon", "aria-label": label, title: label }, onClick, icon(name));
}
