import { flightHelp } from "../camera/flight";
import { Observer } from "../camera/observer";
import type { Pane, Picture } from "../draw/pane";
import { Stage } from "../draw/stage";
import { keyCaps } from "../input/bindings";
import { button, h, keepKeysOn, setText } from "../ui/dom";
import { showHelp } from "../ui/help";
import { icon, iconButton } from "../ui/icons";
import { Notice } from "../ui/notice";
import { WorldPointer } from "../ui/pointer";
import { Status } from "../ui/status";
import { banner, type Jump, suspects } from "./findings";
import { linkToFile, verdictChip } from "./folder";
import { Layers } from "./layers";
import type { Owner } from "./messages";
import { idOf, ownerOf, plotLabel, subjectOf, theMatch } from "./owners";
import { Panels } from "./panels";
import { Playhead } from "./playhead";
import { Plots } from "./plots";
import type { Moment } from "./reel";
import type { Replay } from "./replay";
import { Refusal } from "./server";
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
  private readonly plots: Plots;
  private readonly layers: Layers;
  private readonly panels: Panels;
  private readonly status = new Status();
  private readonly notice = new Notice();
  private readonly hash = h("code", {
    class: "hash muted",
    title: "The state's hash on this tick",
  });
  private readonly toast = h("div", { class: "toast chip", role: "status" });
  private shown: Moment[] = [];
  /** What needs the state of the tick that is on its way. */
  private onArrival: ((now: Moment[]) => void)[] = [];

  constructor(
    private readonly replay: Replay,
    inFolder: boolean,
  ) {
    const { outline } = replay;
    this.playhead = new Playhead(replay);
    this.plots = new Plots(replay, this.playhead);
    this.layers = new Layers(replay);
    this.transport = new Transport(this.playhead, replay, this.plots.element, this.observer.menu);
    const switches = [
      this.layers.element,
      h("h4", {}, "Marks on the timeline"),
      this.transport.timeline.legend,
    ];
    this.panels = new Panels(
      replay,
      this.playhead,
      this.jump,
      (field) => this.plot(field),
      switches,
    );
    this.stage.element.append(
      this.status.element,
      this.toast,
      h("div", { class: "loading spinner" }),
    );
    this.stage.useModels(outline.game, replay.game.models);
    this.stage.element.append(new WorldPointer(this.stage, true).element);
    this.element = h(
      "main",
      { class: "screen viewer" },
      h(
        "header",
        {},
        inFolder
          ? h(
              "a",
              {
                class: "icon",
                href: linkToFile(),
                "aria-label": "All replays",
                title: "All replays",
              },
              icon("back"),
            )
          : icon("logo"),
        h("h1", {}, h("bdi", {}, outline.fileName), h("small", {}, outline.game)),
        verdictChip(outline.status),
        this.hash,
        iconButton("link", "Copy a link to this tick", () => void this.copyLink()),
        iconButton("help", "Controls (?)", () => void this.showControls()),
      ),
      banner(outline, this.jump),
      this.stage.element,
      this.transport.element,
      this.panels.tabs.element,
      this.notice.element,
    );
    keepKeysOn(this.stage.surface, this.element);
  }

  /** Opens where the address says, or else at what is wrong, or else plays from the start. */
  open(parent: HTMLElement): void {
    const { fileName, divergence, failure } = this.replay.outline;
    document.title = `${fileName} · Reprise`;
    parent.replaceChildren(this.element);
    this.stage.surface.focus();
    if (location.hash.length > 1) this.followAddress();
    else if (failure !== undefined) this.jump(failure);
    else if (divergence) this.jump(divergence.tick, suspects(divergence));
    else this.playhead.toggle();

    window.addEventListener("hashchange", () => this.followAddress());
    window.addEventListener("keydown", (event) => this.press(event));
    let written = this.address();
    setInterval(() => {
      if (this.playhead.playing || this.onArrival.length > 0 || this.address() === written) return;
      history.replaceState(null, "", (written = this.address()));
    }, addressMilliseconds);
  }

  private readonly jump: Jump = (tick, owners) => {
    this.playhead.step(tick - this.playhead.tick);
    if (owners) this.onArrival.push((now) => this.inspectFirst(owners, now));
  };

  /** Fields that come from a later keyframe may be of an entity that is not there yet. */
  private inspectFirst(owners: Owner[], now: Moment[]): void {
    const { inspector, tabs } = this.panels;
    const { divergence } = this.replay.outline;
    const isThere = ({ scope, key }: Owner): boolean =>
      now.some(({ scene }) => scene.world.rowsOf(scope, key).length > 0);
    const owner = owners.find(isThere);
    const isUnexplained =
      this.playhead.tick === divergence?.tick &&
      (!owner || divergence.fieldsTick !== divergence.tick);
    inspector.owner = owner ?? (isUnexplained ? theMatch : (owners[0] ?? theMatch));
    tabs.choose(isUnexplained ? "Differences" : "State");
    this.panels.show(now, this.layers.seat);
    inspector.reveal();
    for (const { scene } of owner?.scope === "entity" ? now : []) {
      const key = owner?.key ?? 0;
      const actor = scene.actors.get(
        scene.players.find(({ controller }) => controller === key)?.pawn ?? key,
      );
      if (actor) return this.observer.free.closeIn(actor.position);
    }
  }

  private plot(field: string): void {
    const scene = this.shown[0]?.scene;
    const name = scene && `${field}@${subjectOf(scene, this.panels.inspector.owner)}`;
    if (name) this.plots.add(name, plotLabel(scene, name));
  }

  private address(): string {
    const { observer, layers, panels } = this;
    const { owner } = panels.inspector;
    const parts = {
      tick: String(this.playhead.tick),
      camera: observer.choice !== "free" && observer.choice,
      inspect: owner.scope !== "match" && idOf(owner),
      eye: observer.choice === "free" && observer.free.place,
      panel: panels.tabs.chosen !== "State" && panels.tabs.chosen,
      show: layers.shown !== "game" && (layers.shown || "nothing"),
      seat: layers.seenBy,
      plot: this.plots.names.join(" "),
    };
    const given = Object.entries(parts).flatMap(([name, value]) => (value ? [[name, value]] : []));
    return `#${new URLSearchParams(given).toString()}`;
  }

  private followAddress(): void {
    const parameters = new URLSearchParams(location.hash.slice(1));
    const given = (name: string): string => parameters.get(name) ?? "";
    this.observer.choose(given("camera") || "free");
    this.observer.free.place = given("eye");
    this.panels.inspector.owner = ownerOf(given("inspect")) ?? theMatch;
    this.panels.tabs.choose(given("panel"));
    this.layers.shown = given("show") || "game";
    this.layers.seenBy = given("seat");
    this.jump(Number(given("tick")));
    for (const name of this.plots.names) this.plots.close(name);
    this.onArrival.push(([now]) => {
      for (const name of given("plot").split(" "))
        if (name && now) this.plots.add(name, plotLabel(now.scene, name));
    });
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
    const key = this.stage.point(x, y)?.actor?.id;
    this.panels.inspector.owner = key === undefined ? theMatch : { scope: "entity", key };
    this.panels.tabs.choose("State");
  }

  private press(event: KeyboardEvent): void {
    const { target, key } = event;
    if (event.ctrlKey || event.metaKey || event.defaultPrevented || !(target instanceof Element))
      return;
    // A control keeps the keys that it has a use for.
    const own = `dialog, select, [type=number], [type=search]${key === " " ? ", button, summary, [type=checkbox]" : ""}`;
    if (target.closest(own)) return;
    if (this.transport.press(event)) event.preventDefault();
    else if (event.code === "KeyC") this.observer.chooseNext();
    else if (key === "?") void this.showControls();
  }

  private async showControls(): Promise<void> {
    const Camera = flightHelp(await keyCaps());
    showHelp(
      { Replay: [...transportHelp, ["Inspect an actor", ["Click"]]], Camera },
      this.stage.surface,
    );
  }

  private frame(seconds: number): void {
    const now = this.playhead.advance(seconds);
    this.transport.show();
    this.plots.update();
    this.showProblem();
    this.element.ariaBusy = String(!now);
    const [first] = now ?? [];
    if (!now || !first) return;
    for (const work of this.onArrival.splice(0)) work(now);
    if (first.still !== this.shown[0]?.still) {
      if (!this.playhead.playing) this.observer.cut();
      this.layers.listSeats(first.scene);
      this.status.show(first.scene, this.replay.outline.tickRate);
      setText(this.hash, first.still.hash);
    }
    this.shown = now;
    const pane = this.observer.update(first.scene, seconds);
    this.stage.draw(
      now.map((moment) =>
        this.picture(
          moment,
          moment === first ? pane : this.observer.alike(moment.scene, pane, seconds),
        ),
      ),
    );
    this.panels.show(now, this.layers.seat);
    this.element.dataset.tick = String(this.playhead.tick);
  }

  /** Two runs are side by side, or on an upright stage one above the other. */
  private picture(moment: Moment, pane: Pane): Picture {
    const { reel, still, scene } = moment;
    const { owner } = this.panels.inspector;
    const { clientWidth, clientHeight } = this.stage.surface;
    const isPair = this.replay.reels.length > 1;
    const half: Pane["viewport"] =
      clientWidth < clientHeight ? [0, reel.index / 2, 1, 0.5] : [reel.index / 2, 0, 0.5, 1];
    const label = [
      isPair && reel.facts.label,
      still.tick < this.playhead.tick && `ended on tick ${still.tick}`,
      still.stateTick !== still.tick && `the keyframe of tick ${still.stateTick}`,
      this.layers.seat !== undefined && "only what was sent",
    ]
      .filter(Boolean)
      .join(" · ");
    const chosen = owner.scope === "entity" && owner.key !== pane.view.inside ? owner.key : 0;
    return {
      scene,
      panes: [{ ...pane, label, viewport: isPair ? half : undefined }],
      flashes: this.layers.flashes(moment),
      sketch: this.layers.sketch(moment, chosen),
    };
  }

  private showProblem(): void {
    const { reels } = this.replay;
    const problem = reels.find((reel) => reel.problem)?.problem;
    if (!problem || !this.notice.element.hidden) return;
    const retry = (): void => {
      for (const reel of reels) reel.problem = undefined;
      this.notice.hide();
    };
    const isRefused = problem instanceof Refusal;
    this.notice.show({
      title: isRefused ? "That cannot be shown" : "Disconnected",
      detail: isRefused ? problem.message : "Is the view command still running?",
      actions: [button({ class: "primary" }, retry, "Try again")],
    });
  }
}
