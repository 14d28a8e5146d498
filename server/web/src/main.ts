import { Lobby } from "./live/lobby";
import { MatchScreen } from "./live/match";
import { token } from "./live/memory";
import { destinationOf } from "./live/route";
import "./style/base.css";
import "./style/drawer.css";
import "./style/lobby.css";
import "./style/match.css";
import "./style/panels.css";
import "./style/stage.css";
import "./style/touch.css";
import "./style/viewer.css";
import { button, h } from "./ui/dom";
import { Notice } from "./ui/notice";
import { folderScreen, linkToFile } from "./viewer/folder";
import { Replay } from "./viewer/replay";
import { ViewerScreen } from "./viewer/screen";
import { Refusal, ViewServer } from "./viewer/server";

let leaveScreen = new AbortController();

/** Shows the lobby, or the match that the address names. */
function route(): void {
  leaveScreen.abort();
  leaveScreen = new AbortController();
  const parameters = new URLSearchParams(location.hash.slice(1));
  const given = parameters.get("token");
  if (given) {
    // Out of the address, a token cannot be passed on with a link by mistake.
    token.set(given);
    parameters.delete("token");
    history.replaceState(null, "", `#${parameters.toString()}`);
  }
  const destination = destinationOf(parameters);
  const { signal } = leaveScreen;
  const screen = destination
    ? new MatchScreen(destination, signal, route)
    : new Lobby(signal, route);
  document.body.replaceChildren(screen.element);
  if (screen instanceof MatchScreen) screen.open();
}

async function start(): Promise<void> {
  const mode = await (await fetch("mode")).text();
  if (mode === "lobby") {
    window.addEventListener("hashchange", route);
    return route();
  }
  const file = mode === "folder" ? new URLSearchParams(location.search).get("file") : "";
  const server = await ViewServer.open(file ?? "");
  if (file === null) return document.body.replaceChildren(await folderScreen(server));
  try {
    new ViewerScreen(await Replay.open(server), file !== "").open(document.body);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const back = file !== "" && h("a", { class: "button", href: linkToFile() }, "All replays");
    notice.show({ title: "This replay cannot be shown", detail: error.message, actions: [back] });
  }
}

const notice = new Notice();
document.body.replaceChildren(notice.element);
notice.show({ title: "Loading", busy: true });
start().catch((error: unknown) => {
  const reload = button({ class: "primary" }, () => location.reload(), "Try again");
  notice.show({ title: "Cannot reach the server", detail: String(error), actions: [reload] });
});
