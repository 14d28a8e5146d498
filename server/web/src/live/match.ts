import type { Client, Info } from "@reprise/client";
import { flightHelp } from "../camera/flight";
import { Observer } from "../camera/observer";
import { Stage } from "../draw/stage";
import { isBound } from "../input/bindings";
import { type Scene, SceneReader } from "../state/scene";
import { button, h, setText } from "../ui/dom";
import { showHelp } from "../ui/help";
import { icon, iconButton } from "../ui/icons";
import { Notice } from "../ui/notice";
import { Scoreboard, verdict } from "../ui/scoreboard";
import { Status } from "../ui/status";
import { titleOf, tokenForm } from "./farewell";
import { join } from "./join";
import { LocalPlayers } from "./players";
import { type Destination, linkTo } from "./route";

function lobbyLink(): HTMLElement {
  return h("a", { class: "button", href: "#" }, "Back to the lobby");
}

/** A live match, played or watched. */
export class MatchScreen {
  readonly element: HTMLElement;

  private readonly stage: Stage;
  private readonly title = h("h1", {});
  private readonly ping = h("span", { class: "ping muted", title: "Round trip to the server" });
  private readonly tools = h("div", { class: "tools" }, this.ping);
  private readonly paused = h("div", { class: "paused chip", hidden: true }, "Paused by the host");
  private readonly status = new Status();
  private readonly scoreboard = new Scoreboard();
  private readonly notice = new Notice();

  private joined?: { client: Client; scenes: SceneReader; seats: number[] };
  private controls?: { bindings: string; stop: AbortController };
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

    this.notice.show({ title: "Connecting", busy: true, actions: [lobbyLink()] });
    join(destination, signal, (client, info) => this.changed(client, info)).catch(
      (error: unknown) => this.turnedAway("Cannot connect", (error as Error).message, false),
    );
  }

  private welcomed(client: Client, { match, game }: Info): void {
    const count = this.destination.seats;
    const seats = Array.from({ length: count }, (_, player) => client.seat(player)?.seat ?? -1);
    this.joined = { client, scenes: new SceneReader(client), seats };
    history.replaceState(null, "", linkTo({ ...this.destination, match }));
    document.title = `${match} · Reprise`;
    this.title.replaceChildren(h("bdi", {}, match), h("small", {}, game));
    this.element.classList.toggle("playing", count > 0);
    if (count === 0) {
      const observer = new Observer(this.stage.surface, "free", (x, y) => {
        const player = this.newest?.actors.get(this.stage.pick(x, y) ?? 0)?.player;
        if (player) observer.choose(String(player.index));
      });
      this.watcher = observer;
      this.stage.element.append(h("label", { class: "watching chip" }, "Watching", observer.menu));
    }
  }

  /** A server that was patched may have others. */
  private bindControls(client: Client, { touchLayout }: Info): void {
    const bindings = { actions: client.actions(), touchLayout };
    if (this.controls?.bindings === JSON.stringify(bindings)) return;
    this.controls?.stop.abort();
    const stop = new AbortController();
    this.signal.addEventListener("abort", () => stop.abort());
    this.controls = { bindings: JSON.stringify(bindings), stop };
    const players = new LocalPlayers(
      this.stage.surface,
      client,
      this.destination.seats,
      bindings,
      stop.signal,
    );
    stop.signal.addEventListener("abort", () => players.element.remove());
    this.stage.element.append(players.element);
    this.watcher = players;
  }

  private changed(client: Client, info: Info): void {
    const { status } = info;
    if (info.joins > 0 && !this.joined) this.welcomed(client, info);
    if (info.joins > 0 && this.destination.seats > 0) this.bindControls(client, info);
    this.element.dataset.state = status;
    if (status === "playing") {
      this.notice.hide();
      this.stage.surface.focus();
      return;
    }
    if (this.watcher instanceof LocalPlayers) this.watcher.standDown();
    if (status === "connecting" || status === "reconnecting") {
      const kept = status === "reconnecting" && this.destination.seats > 0;
      const title = status === "reconnecting" ? "Reconnecting" : "Connecting";
      this.notice.show({
        title: status === "connecting" && info.stepMode ? "Waiting for players" : title,
        detail: kept ? "The connection was lost. Your seat is kept for a while." : undefined,
        busy: true,
        actions: [lobbyLink()],
      });
    } else if (this.joined && status === "ended" && ["match_over", ""].includes(info.farewell)) {
      this.showResult(this.joined.scenes.read(), info.problem);
    } else {
      const title = titleOf(info.farewell, info.joins > 0);
      this.turnedAway(
        title,
        info.problem.replace(/^\S+ refused: /, ""),
        info.farewell === "bad_token",
      );
    }
  }

  private showResult(scene: Scene, reason: string): void {
    const final = new Scoreboard();
    final.show(scene, this.joined?.seats);
    const again =
      this.destination.seats > 0 && button({ class: "primary" }, this.rejoin, "Play again");
    const outcome = scene.players.some(({ won }) => won) ? "The match is over." : "Nobody won.";
    this.notice.show({
      title: verdict(scene),
      detail: scene.phase === "over" ? outcome : reason,
      body: final.element,
      actions: [lobbyLink(), again],
    });
  }

  private turnedAway(title: string, detail: string, needsToken: boolean): void {
    this.notice.show({
      title,
      detail,
      body: needsToken && tokenForm(this.rejoin),
      actions: [lobbyLink(), !needsToken && button({ class: "primary" }, this.rejoin, "Try again")],
    });
  }

  private frame(seconds: number): void {
    if (!this.joined || !this.watcher) return;
    const { client, scenes, seats } = this.joined;
    client.poll();
    const { snapshots, roundTrip } = client.stats();
    if (snapshots === 0) return;
    const { tickRate, paused, status, rollback } = client.info;
    const scene = (this.newest = scenes.read());
    this.stage.draw(scene, [this.watcher.update(scene, seconds)].flat());
    this.status.show(scene, tickRate);
    this.scoreboard.show(scene, seats);
    this.paused.hidden = !paused;
    const link = `${Math.round(1000 * roundTrip)} ms${rollback ? ", rollback" : ""}`;
    setText(this.ping, status === "playing" ? link : "");
  }

  private shortcut(event: KeyboardEvent): void {
    const { watcher } = this;
    if (event.target !== this.stage.surface || event.ctrlKey || event.metaKey || !watcher) return;
    if (watcher instanceof Observer && event.code === "KeyC") watcher.chooseNext();
    const taken = watcher instanceof LocalPlayers && isBound(watcher.bindings, event.code);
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
