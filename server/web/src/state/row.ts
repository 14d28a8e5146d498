import type { Layout, Leaf } from "./description";

/** Raw steps in a fixed-point 1, and in a full turn. */
export const fixedOne = 65536;
export const stepsPerTurn = 65536;
export const radiansPerStep = (2 * Math.PI) / stepsPerTurn;

const utf8 = new TextDecoder();

/** The shortest decimal within half a `grain` of `raw`, both counted in 65,536ths. */
function shortestDecimal(raw: bigint, grain: bigint): string {
  const one = BigInt(fixedOne);
  const size = raw < 0n ? -raw : raw;
  for (let places = 0, scale = 1n; ; ++places, scale *= 10n) {
    const digits = (size * scale + one / 2n) / one;
    const readBack = (2n * digits * one + scale * grain) / (2n * scale * grain);
    if (readBack * grain === size) {
      const fraction = places > 0 ? "." + String(digits % scale).padStart(places, "0") : "";
      return `${raw < 0n ? "-" : ""}${digits / scale}${fraction}`;
    }
  }
}

/** One packed row of a table. A row never changes once a World holds it. */
export class Row {
  private readonly view: DataView;

  constructor(
    readonly layout: Layout,
    readonly bytes: Uint8Array,
  ) {
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  }

  /** In metres and radians. A field that the table lacks reads as zero. */
  number(path: string): number {
    const leaf = this.layout.leaves.get(path);
    if (!leaf) return 0;
    const raw = Number(this.raw(leaf));
    if (leaf.kind === "angle") return raw * radiansPerStep;
    return leaf.kind === "fixed" ? raw / fixedOne : raw;
  }

  flag(path: string): boolean {
    return this.number(path) !== 0;
  }

  text(path: string): string {
    const leaf = this.layout.leaves.get(path);
    return leaf ? this.format(leaf) : "";
  }

  /** False for what lies past the end of a list, or inside an absent optional. */
  holds({ within }: Leaf): boolean {
    return !within || this.raw(within.counter) > within.index;
  }

  /** As `reprise state` prints it: metres, degrees, an enumerator, a declared name. */
  format(leaf: Leaf): string {
    if (leaf.kind === "text") {
      const bytes = this.bytes.subarray(leaf.offset, leaf.offset + leaf.size);
      const end = bytes.indexOf(0);
      return utf8.decode(end < 0 ? bytes : bytes.subarray(0, end));
    }
    const raw = this.raw(leaf);
    switch (leaf.kind) {
      case "boolean":
        return String(raw !== 0n);
      case "fixed":
        return shortestDecimal(raw, 1n);
      case "angle":
        return raw === -32768n ? "180" : shortestDecimal(raw * 360n, 360n);
      case "name":
        return this.layout.names.get(Number(raw)) ?? (raw === 0n ? "" : String(raw));
      default:
        return leaf.enumerators.get(raw) ?? String(raw);
    }
  }

  /** The integer of a leaf that is not text, with a sign if its kind has one. */
  raw({ kind, offset, size }: Leaf): bigint {
    const signed = kind === "fixed" || kind === "angle" || kind.startsWith("int");
    const { view } = this;
    switch (size) {
      case 1:
        return BigInt(signed ? view.getInt8(offset) : view.getUint8(offset));
      case 2:
        return BigInt(signed ? view.getInt16(offset, true) : view.getUint16(offset, true));
      case 4:
        return BigInt(signed ? view.getInt32(offset, true) : view.getUint32(offset, true));
      default:
        return signed ? view.getBigInt64(offset, true) : view.getBigUint64(offset, true);
    }
  }
}
