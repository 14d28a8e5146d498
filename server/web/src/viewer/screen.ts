import { flightHelp } from "../camera/flight";
import { Observer } from "../camera/observer";
import { Stage } from "../draw/stage";
import type { Scene } from "../state/scene";
import { button, h, setText } from "../ui/dom";
import { showHelp } from "../ui/help";
import { icon, iconButton } from "../ui/icons";
import { Notice } from "../ui/notice";
import { Scoreboard } from "../ui/scoreboard";
import { Status } from "../ui/status";
import { Tabs } from "../ui/tabs";
import { EventsPanel, SeatsPanel } from "./activity";
import { banner, differenceList, type Jump } from "./findings";
import { Inspector } from "./inspector";
import type { Still } from "./messages";
import { idOf, ownerOf, theMatch } from "./owners";
import { Playhead } from "./playhead";
import type { Replay } from "./replay";
import { Transport, transportHelp } from "./transport";

/** Browsers refuse a page that rewrites its address more than a few times a second. */
const addressMilliseconds = 400;

/** The replay viewer. */
export class ViewerScreen {
  private readonly element: HTMLElement;
  private readonly stage = new Stage(new AbortController().signal, (seconds) =>
    this.frame(seconds),
  );
  private readonly observer = new Observer(this.stage.surface, "free", (x, y) => this.pick(x, y));
  private readonly playhead: Playhead;
  private readonly transport: Transport;
  private readonly inspector = new Inspector();
  private readonly seats = new SeatsPanel();
  private readonly events = new EventsPanel();
  private readonly scoreboard = new Scoreboard();
  private readonly status = new Status();
  private readonly notice = new Notice();
  private readonly tabs: Tabs;
  private readonly hash = h("code", {
    class: "hash muted",
    title: "The state's hash on this tick",
  });
  private readonly toast = h("div", { class: "toast chip", role: "status" });
  private shown?: { still: Still; owner: string };

  constructor(private readonly replay: Replay) {
    const { outline } = replay;
    const { divergence, status } = outline;
    this.playhead = new Playhead(replay);
    this.transport = new Transport(this.playhead, outline, this.observer.menu);
    this.tabs = new Tabs({
      State: [this.inspector.element],
      Input: [this.seats.element],
      Events: [
        this.events.element,
        h("h4", {}, "Marks on the timeline"),
        this.transport.timeline.legend,
      ],
      Scores: [this.scoreboard.element],
      ...(divergence && { Differences: [differenceList(divergence, this.jump)] }),
    });
    this.stage.element.append(this.status.element, this.toast);
    this.element = h(
      "main",
      { class: "screen viewer" },
      h(
        "header",
        {},
        icon("logo"),
        h("h1", {}, h("bdi", {}, outline.fileName), h("small", {}, outline.game)),
        h(
          "span",
          { class: "verdict chip", "data-status": status },
          status === "ok" ? "verified" : status,
        ),
        this.hash,
        iconButton("link", "Copy a link to this tick", () => void this.copyLink()),
        iconButton("help", "Controls (?)", () => this.showControls()),
      ),
      banner(outline, this.jump),
      this.stage.element,
      this.transport.element,
      this.tabs.element,
      this.notice.element,
    );
  }

  /** Opens where the address says, or else at the divergence, or else plays from the start. */
  open(parent: HTMLElement): void {
    const { fileName, divergence } = this.replay.outline;
    document.title = `${fileName} · Reprise`;
    parent.replaceChildren(this.element);
    this.stage.surface.focus();
    if (location.hash.length > 1) this.followAddress();
    else if (divergence) this.jump(divergence.tick, divergence.fields[0]);
    else this.playhead.toggle();

    window.addEventListener("hashchange", () => this.followAddress());
    window.addEventListener("keydown", (event) => this.press(event));
    let written = this.address();
    setInterval(() => {
      if (this.playhead.playing || this.address() === written) return;
      history.replaceState(null, "", (written = this.address()));
    }, addressMilliseconds);
  }

  private readonly jump: Jump = (tick, owner) => {
    this.playhead.step(tick - this.playhead.tick);
    if (owner) {
      this.inspector.owner = owner;
      this.tabs.choose("State");
    }
  };

  private address(): string {
    const parameters = new URLSearchParams({ tick: String(this.playhead.tick) });
    if (this.observer.choice !== "free") parameters.set("camera", this.observer.choice);
    if (this.inspector.owner.scope !== "match")
      parameters.set("inspect", idOf(this.inspector.owner));
    return `#${parameters.toString()}`;
  }

  private followAddress(): void {
    const parameters = new URLSearchParams(location.hash.slice(1));
    this.observer.choose(parameters.get("camera") ?? "free");
    this.jump(Number(parameters.get("tick")), ownerOf(parameters.get("inspect") ?? "") ?? theMatch);
  }

  private async copyLink(): Promise<void> {
    history.replaceState(null, "", this.address());
    try {
      await navigator.clipboard.writeText(location.href);
      setText(this.toast, `Copied a link to tick ${this.playhead.tick}`);
    } catch {
      setText(this.toast, "The link is in the address bar");
    }
    this.toast.animate({ opacity: [1, 1, 1, 0] }, 2500);
  }

  private pick(x: number, y: number): void {
    const key = this.stage.pick(x, y);
    this.inspector.owner = key === undefined ? theMatch : { scope: "entity", key };
    this.tabs.choose("State");
  }

  private press(event: KeyboardEvent): void {
    const { target, key } = event;
    if (event.ctrlKey || event.metaKey || event.defaultPrevented || !(target instanceof Element))
      return;
    // A control keeps the keys that it has a use for.
    const own = `dialog, select, [type=number]${key === " " ? ", button, summary, [type=checkbox]" : ""}`;
    if (target.closest(own)) return;
    if (this.transport.press(event)) event.preventDefault();
    else if (event.code === "KeyC") this.observer.chooseNext();
    else if (key === "?") this.showControls();
  }

  private showControls(): void {
    showHelp(
      { Replay: [...transportHelp, ["Inspect an actor", ["Click"]]], Camera: flightHelp },
      this.stage.surface,
    );
  }

  private frame(seconds: number): void {
    const now = this.playhead.advance(seconds);
    this.transport.show();
    this.showProblem();
    if (!now) return;
    const { still, scene } = now;
    const { owner } = this.inspector;
    if (!this.playhead.playing && still !== this.shown?.still) this.observer.cut();
    this.stage.draw(
      scene,
      [this.observer.update(scene, seconds)],
      owner.scope === "entity" ? owner.key : 0,
    );
    if (still !== this.shown?.still || idOf(owner) !== this.shown.owner) {
      this.shown = { still, owner: idOf(owner) };
      this.showPanels(scene, still);
    }
  }

  private showPanels(scene: Scene, still: Still): void {
    const { divergence, tickRate } = this.replay.outline;
    this.inspector.show(scene, divergence);
    this.seats.show(scene, still);
    this.events.show(still);
    this.scoreboard.show(scene);
    this.status.show(scene, tickRate);
    setText(this.hash, still.hash);
    this.element.dataset.tick = String(still.tick);
  }

  private showProblem(): void {
    if (!this.replay.problem || !this.notice.element.hidden) return;
    const retry = (): void => {
      this.replay.problem = undefined;
      this.notice.hide();
    };
    this.notice.show({
      title: "Disconnected",
      detail: `Is the view command still running? ${this.replay.problem}`,
      actions: [button({ class: "primary" }, retry, "Try again")],
    });
  }
}
