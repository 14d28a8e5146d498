import { type Client, RepriseError } from "@reprise/client";

/** One player at this browser, which its devices feed. */
export class LocalSeat {
  /** Whether its camera is steered by its aim. */
  aims = false;

  /** Keys and buttons that the engine has no name for. */
  private readonly unknown = new Set<string>();

  constructor(
    private readonly client: Client,
    readonly player: number,
  ) {}

  press(control: string, repeat = false): void {
    this.key(control, repeat ? "repeat" : "down");
  }

  lift(control: string): void {
    this.key(control, "up");
  }

  moveAxis(control: string, value: number): void {
    this.client.axis(control, value, this.player);
  }

  /** Sets an action by name, as a touch control does. */
  set(action: string, value: number): void {
    this.client.setAction(action, value, this.player);
  }

  /** In degrees. */
  look(yaw: number, pitch: number): void {
    this.client.look(yaw, pitch, this.player);
  }

  releaseAll(): void {
    this.client.release(this.player);
  }

  private key(control: string, state: Parameters<Client["key"]>[1]): void {
    try {
      if (!this.unknown.has(control)) this.client.key(control, state, this.player);
    } catch (error) {
      if (!(error instanceof RepriseError) || error.code !== "name") throw error;
      this.unknown.add(control);
    }
  }
}
