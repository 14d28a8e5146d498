import { Farewell } from "@schema/farewell";
import { flightHelp } from "../camera/flight";
import { Observer } from "../camera/observer";
import { Stage } from "../draw/stage";
import { isBound } from "../input/bindings";
import { playerName } from "../net/memory";
import type { Welcome } from "../net/replies";
import { Session, type SessionState } from "../net/session";
import { type Scene, sceneOf } from "../state/scene";
import { button, h, setText } from "../ui/dom";
import { showHelp } from "../ui/help";
import { icon, iconButton } from "../ui/icons";
import { Notice } from "../ui/notice";
import { Scoreboard, verdict } from "../ui/scoreboard";
import { Status } from "../ui/status";
import { titleOf, tokenForm } from "./farewell";
import { LocalPlayers } from "./players";
import { Playout } from "./playout";
import { type Destination, linkTo, mostNameBytes } from "./route";

/** "Ada", "Ada 2", "Ada 3". */
function namesFor(seats: number): string[] {
  const name = playerName.get() || "Player";
  const { read } = new TextEncoder().encodeInto(name, new Uint8Array(mostNameBytes - 2));
  return Array.from({ length: seats }, (_, index) =>
    index === 0 ? name : `${name.slice(0, read)} ${index + 1}`,
  );
}

/** A live match, played or watched. */
export class MatchScreen {
  readonly element: HTMLElement;

  private readonly stage: Stage;
  private readonly session: Session;
  private readonly title = h("h1", {});
  private readonly ping = h("span", { class: "ping muted", title: "Round trip to the server" });
  private readonly tools = h("div", { class: "tools" }, this.ping);
  private readonly paused = h("div", { class: "paused chip", hidden: true }, "Paused by the host");
  private readonly status = new Status();
  private readonly scoreboard = new Scoreboard();
  private readonly notice = new Notice();

  private joined?: { welcome: Welcome; playout: Playout };
  private watcher?: LocalPlayers | Observer;
  private newest?: Scene;

  /** `rejoin` opens this screen afresh. */
  constructor(
    private readonly destination: Destination,
    private readonly signal: AbortSignal,
    private readonly rejoin: () => void,
  ) {
    const stage = (this.stage = new Stage(signal, (seconds) => this.frame(seconds)));
    const scores = h("div", { class: "scores panel" }, this.scoreboard.element);
    this.tools.append(
      iconButton("scores", "Scores", () => {
        scores.classList.toggle("toggled");
        stage.surface.focus();
      }),
      iconButton("help", "Controls (?)", () => this.showControls()),
    );
    const back = h(
      "a",
      { class: "icon", href: "#", "aria-label": "Leave", title: "Leave" },
      icon("back"),
    );
    this.element = h(
      "main",
      { class: "screen match" },
      stage.element,
      h(
        "header",
        {},
        h("div", { class: "place" }, back, this.title),
        this.status.element,
        this.tools,
      ),
      scores,
      this.paused,
      this.notice.element,
    );
    this.element.addEventListener("keydown", (event) => this.shortcut(event));

    this.changed({ name: "connecting" });
    this.session = new Session(destination.match, namesFor(destination.seats), {
      changed: (state) => this.changed(state),
      welcomed: (welcome) => this.welcomed(welcome),
      received: (world) => {
        this.newest = sceneOf(world);
        this.joined?.playout.add(world);
      },
    });
    signal.addEventListener("abort", () => this.session.leave());
  }

  private welcomed(welcome: Welcome): void {
    this.joined = { welcome, playout: new Playout(welcome.tickRate, welcome.snapshotInterval) };
    if (this.watcher) return;
    history.replaceState(null, "", linkTo({ ...this.destination, match: welcome.match }));
    document.title = `${welcome.match} · Reprise`;
    this.title.replaceChildren(h("bdi", {}, welcome.match), h("small", {}, welcome.game));

    const { surface } = this.stage;
    const { seats } = this.session;
    if (seats[0]) {
      this.watcher = new LocalPlayers(surface, seats[0], seats, welcome.bindings, this.signal);
      this.stage.element.append(this.watcher.element);
      this.element.classList.add("playing");
    } else {
      const observer = new Observer(surface, "free", (x, y) => {
        const player = this.newest?.actors.get(this.stage.pick(x, y) ?? 0)?.player;
        if (player) observer.choose(String(player.index));
      });
      this.watcher = observer;
      this.stage.element.append(h("label", { class: "watching chip" }, "Watching", observer.menu));
    }
  }

  private changed(state: SessionState): void {
    this.element.dataset.state = state.name;
    if (state.name === "joined") {
      this.notice.hide();
      this.stage.surface.focus();
      return;
    }
    if (this.watcher instanceof LocalPlayers) this.watcher.standDown();
    const lobby = h("a", { class: "button", href: "#" }, "Back to the lobby");
    if (!("reason" in state)) {
      const kept = state.name === "reconnecting" && this.destination.seats > 0;
      const gathers = state.name === "waiting" && this.joined?.welcome.stepMode;
      const title = gathers ? "Waiting for players" : this.newest ? "Reconnecting" : "Connecting";
      const detail = kept ? "The connection was lost. Your seat is kept for a while." : undefined;
      this.notice.show({ title, detail, busy: true, actions: [lobby] });
    } else if (state.code === Farewell.match_over && this.newest) {
      const final = new Scoreboard();
      final.show(this.newest, this.ownSeats());
      const again =
        this.destination.seats > 0 && button({ class: "primary" }, this.rejoin, "Play again");
      const { phase, players } = this.newest;
      const outcome = players.some(({ won }) => won) ? "The match is over." : "Nobody won.";
      const detail = phase === "over" ? outcome : state.reason;
      this.notice.show({
        title: verdict(this.newest),
        detail,
        body: final.element,
        actions: [lobby, again],
      });
    } else {
      const needsToken = state.code === Farewell.bad_token;
      this.notice.show({
        title: titleOf(state.code, state.name === "ended"),
        detail: state.reason,
        body: needsToken && tokenForm(this.rejoin),
        actions: [lobby, !needsToken && button({ class: "primary" }, this.rejoin, "Try again")],
      });
    }
  }

  private frame(seconds: number): void {
    const { joined, watcher, newest, session } = this;
    const scene = joined?.playout.advance(seconds);
    if (!joined || !watcher || !newest || !scene) return;
    const { tickRate } = joined.welcome;
    const lag = joined.playout.delay + (session.roundTrip / 1000) * tickRate + 1;
    this.stage.draw(scene, [watcher.update(scene, seconds, lag)].flat());
    this.status.show(newest, tickRate);
    this.scoreboard.show(newest, this.ownSeats());
    this.paused.hidden = !session.paused;
    setText(this.ping, session.joined ? `${Math.round(session.roundTrip)} ms` : "");
  }

  private ownSeats(): number[] {
    return this.session.seats.map(({ number }) => number);
  }

  private shortcut(event: KeyboardEvent): void {
    const { watcher, joined } = this;
    if (event.target !== this.stage.surface || event.ctrlKey || event.metaKey || !joined) return;
    if (watcher instanceof Observer && event.code === "KeyC") watcher.chooseNext();
    const taken = watcher instanceof LocalPlayers && isBound(joined.welcome.bindings, event.code);
    if (event.key === "?" && !taken) this.showControls();
  }

  private showControls(): void {
    const { watcher, stage } = this;
    if (watcher instanceof LocalPlayers) {
      watcher.standDown();
      showHelp({ "This game": watcher.help }, stage.surface);
    } else {
      showHelp({ Camera: flightHelp }, stage.surface);
    }
  }
}
