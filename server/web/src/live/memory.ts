// What the page remembers. Secrets last as long as the tab, and the player's name beyond it.

class Remembered<Value> {
  private value: Value;

  constructor(
    private readonly storage: () => Storage,
    private readonly key: string,
    initial: Value,
  ) {
    try {
      this.value = (JSON.parse(storage().getItem(key) ?? "null") as Value | null) ?? initial;
    } catch {
      this.value = initial;
    }
  }

  get(): Value {
    return this.value;
  }

  set(value: Value): void {
    this.value = value;
    try {
      this.storage().setItem(this.key, JSON.stringify(value));
    } catch {
      // A browser may forbid storage. The value then lasts until the page is reloaded.
    }
  }
}

export const playerName = new Remembered(() => localStorage, "reprise.name", "");
export const token = new Remembered(() => sessionStorage, "reprise.token", "");

/** A seat to take back after a reload. */
export interface Claim {
  seat: number;
  secret: number[];
}

export const heldSeats = new Remembered<{ match: string; claims: Claim[] } | null>(
  () => sessionStorage,
  "reprise.seats",
  null,
);
