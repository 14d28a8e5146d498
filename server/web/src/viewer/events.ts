import type { Happening } from "../state/happening";
import { button, type Child, type Choice, clock, h, menu, setText, Slot } from "../ui/dom";
import { eventLine } from "../ui/event_line";
import type { Jump } from "./findings";
import type { Still } from "./messages";
import type { Playhead } from "./playhead";
import type { Replay } from "./replay";

const pageLength = 100;
const typingMilliseconds = 200;

/** This tick's events, and a search through all of them. */
export class EventsPanel {
  readonly element: HTMLElement;

  private readonly now = new Slot(
    h("div", { class: "events", "aria-label": "Events of this tick" }),
  );
  private readonly words = h("input", {
    type: "search",
    placeholder: "A player, a field or a value",
    "aria-label": "Search events",
  });
  private readonly kind: HTMLSelectElement;
  private readonly kinds: string[];
  private readonly onwards = h("input", { type: "checkbox" });
  private readonly found = h("div", { class: "found", role: "list", "aria-label": "Events found" });
  private readonly state = h("p", { class: "muted", role: "status" });
  private readonly more = button({ hidden: true }, () => void this.fill(), "Find more");
  private search?: { parts: AsyncGenerator<{ events: Happening[] }>; spare: Happening[] };

  constructor(
    private readonly replay: Replay,
    private readonly playhead: Playhead,
    private readonly jump: Jump,
  ) {
    const [reel] = replay.reels;
    this.kinds = reel?.facts.isRerun
      ? reel.marks.map(({ kind }) => kind).filter((kind) => !kind.startsWith("seat:"))
      : [];
    this.kind = menu(
      "Kind of event",
      [["", "Any kind"], ...this.kinds.map((kind): Choice => [kind, kind])],
      () => this.start(),
    );
    let typing: number | undefined;
    this.words.addEventListener("input", () => {
      clearTimeout(typing);
      typing = window.setTimeout(() => this.start(), typingMilliseconds);
    });
    this.onwards.addEventListener("change", () => this.start());
    this.element = h(
      "div",
      {},
      this.now.element,
      h(
        "div",
        { class: "search" },
        this.words,
        this.kind,
        h("label", {}, this.onwards, "From this tick on"),
      ),
      this.found,
      this.state,
      this.more,
    );
  }

  show({ events, eventCount }: Still): void {
    this.now.show([events, eventCount], () => [
      ...events.map((event) => h("p", {}, ...this.line(event))),
      eventCount === 0 && h("p", { class: "muted" }, "None on this tick."),
      eventCount > events.length &&
        h("p", { class: "muted" }, `and ${eventCount - events.length} more`),
    ]);
  }

  private line(event: Happening): Child[] {
    return eventLine(event, ({ entity: key = 0, who }) =>
      button(
        { class: "link" },
        () => this.jump(event.tick, [{ scope: "entity", key }]),
        h("bdi", {}, who || `#${key}`),
      ),
    );
  }

  private start(): void {
    const words = [...this.words.value.matchAll(/"([^"]+)"?|\S+/g)]
      .map(([word, phrase]) => phrase ?? word)
      .join("\n");
    const query = { words, kinds: this.kind.value || this.kinds.join("\n") };
    const from = this.onwards.checked ? this.playhead.tick : 0;
    const isAsked = words !== "" || this.kind.value !== "";
    this.search = isAsked
      ? { parts: this.replay.server.scan("events", query, from, this.replay.ticks), spare: [] }
      : undefined;
    this.found.replaceChildren();
    void this.fill();
  }

  private async fill(): Promise<void> {
    const { search, found } = this;
    this.more.hidden = true;
    setText(this.state, search ? "Searching" : "");
    if (!search) return;
    try {
      for (const wanted = found.children.length + pageLength; found.children.length < wanted;) {
        found.append(
          ...search.spare
            .splice(0, wanted - found.children.length)
            .map((event) => this.result(event)),
        );
        if (search.spare.length > 0) continue;
        const part = await search.parts.next();
        if (search !== this.search) return;
        if (part.done) return setText(this.state, `${found.children.length} found`);
        search.spare = part.value.events;
      }
      setText(this.state, "");
      this.more.hidden = false;
    } catch (error) {
      setText(this.state, (error as Error).message);
    }
  }

  private result(event: Happening): HTMLElement {
    const time = clock(event.tick / this.replay.outline.tickRate);
    const go = button(
      { class: "link when", title: time },
      () => this.jump(event.tick),
      String(event.tick),
    );
    return h("p", { role: "listitem" }, go, " ", ...this.line(event));
  }
}
