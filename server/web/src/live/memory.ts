// What the page remembers. A token lasts as long as the tab, and the player's name beyond it.

export class Remembered<Value> {
  constructor(
    private readonly storage: () => Storage,
    private readonly key: string,
    /** A browser may forbid storage. This then lasts until the page is reloaded. */
    private unstored: Value,
  ) {}

  /** Another tab may have changed it. */
  get(): Value {
    try {
      return (
        (JSON.parse(this.storage().getItem(this.key) ?? "null") as Value | null) ?? this.unstored
      );
    } catch {
      return this.unstored;
    }
  }

  set(value: Value): void {
    try {
      this.storage().setItem(this.key, JSON.stringify(value));
    } catch {
      this.unstored = value;
    }
  }
}

/** Empty until the player has been asked. */
export const playerName = new Remembered(() => localStorage, "reprise.name", "");
export const token = new Remembered(() => sessionStorage, "reprise.token", "");
