import { Lobby } from "./live/lobby";
import { MatchScreen } from "./live/match";
import { token } from "./live/memory";
import { destinationOf } from "./live/route";
import "./style/base.css";
import "./style/lobby.css";
import "./style/match.css";
import "./style/panels.css";
import "./style/stage.css";
import "./style/touch.css";
import "./style/viewer.css";
import { button } from "./ui/dom";
import { Notice } from "./ui/notice";
import { Replay } from "./viewer/replay";
import { ViewerScreen } from "./viewer/screen";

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
  const screen = destination ? new MatchScreen(destination, signal, route) : new Lobby(signal);
  document.body.replaceChildren(screen.element);
}

async function start(): Promise<void> {
  if ((await (await fetch("mode")).text()) === "replay") {
    new ViewerScreen(await Replay.open()).open(document.body);
  } else {
    window.addEventListener("hashchange", route);
    route();
  }
}

const notice = new Notice();
document.body.replaceChildren(notice.element);
notice.show({ title: "Loading", busy: true });
start().catch((error: unknown) => {
  const reload = button({ class: "primary" }, () => location.reload(), "Try again");
  notice.show({ title: "Cannot reach the server", detail: String(error), actions: [reload] });
});
