import type { Client, Info } from "@reprise/client";
import type { Stage } from "../draw/stage";
import type { GameFacts } from "../state/facts";
import { button, h, setText } from "../ui/dom";
import { Drawer } from "../ui/drawer";
import { iconButton } from "../ui/icons";
import { WorldPointer } from "../ui/pointer";
import { ChatPanel } from "./chat";
import { commandPanel } from "./command_form";
import { NetworkPanel } from "./network";
import type { Destination } from "./route";

export interface ToolUser {
  /** Undefined while there is no match to speak to. */
  client(): Client | undefined;
  /** A tool wants the mouse, or is done with it. */
  lendMouse(lent: boolean): void;
  reconnect(change: Partial<Destination>): void;
}

/** The network panel, chat and the form for commands, and the buttons that open them. */
export class Tools {
  readonly buttons: HTMLElement[];
  readonly drawer: Drawer;
  readonly chat: ChatPanel;
  readonly network: NetworkPanel;

  private readonly ping: HTMLElement;
  private readonly pointer: WorldPointer;
  private readonly commandsButton = iconButton("command", "Commands", () =>
    this.open("Commands", this.commands),
  );
  private commands: HTMLElement = h("div");
  private knownCommands = "";

  constructor(
    stage: Stage,
    private readonly destination: Destination,
    private readonly user: ToolUser,
  ) {
    this.pointer = new WorldPointer(stage, destination.seats === 0);
    stage.element.append(this.pointer.element);
    this.drawer = new Drawer(() => {
      this.pointer.point();
      stage.surface.focus();
      user.lendMouse(false);
    });
    this.network = new NetworkPanel(destination, (added) => user.reconnect(added));
    const say = (text: string, to: "all" | "team"): void => {
      if (text) user.client()?.say(text, to);
      this.drawer.close();
    };
    this.chat = new ChatPanel(destination.seats > 0 ? say : undefined);
    this.ping = button({ class: "ping muted", "aria-label": "Network", title: "Network" }, () =>
      this.open("Network", this.network.element),
    );
    this.commandsButton.hidden = true;
    this.buttons = [
      this.ping,
      this.commandsButton,
      iconButton("chat", "Chat (Enter)", () => this.openChat()),
    ];
  }

  learn({ teams, commands }: GameFacts): void {
    this.chat.hasTeams = teams;
    this.commandsButton.hidden = commands.length === 0 || this.destination.seats === 0;
    if (JSON.stringify(commands) === this.knownCommands) return;
    this.knownCommands = JSON.stringify(commands);
    const send = (text: string): void => {
      this.pointer.point();
      this.user.client()?.sendCommand(text);
    };
    this.commands = commandPanel(commands, (take) => this.pointer.point(take), send);
  }

  openChat(): void {
    this.open("Chat", this.chat.element);
  }

  update(client: Client, { rollback }: Info): void {
    const stats = client.stats();
    this.network.update(stats);
    setText(this.ping, `${Math.round(1000 * stats.roundTrip)} ms${rollback ? ", rollback" : ""}`);
  }

  private open(title: string, content: HTMLElement): void {
    this.user.lendMouse(true);
    this.pointer.point();
    this.drawer.toggle(title, content);
  }
}
