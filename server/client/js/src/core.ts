// One instance of the WebAssembly core, and the way to call its C API.

import { errorCodes, RepriseError } from "./error.js";
import type { Members, Read, Struct, Type } from "./structs.js";

/** Text and bytes are copied into the core's memory for the length of the call. */
export type Argument = number | string | ArrayBufferView;

type Exported = (...numbers: number[]) => number;

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
/** Room for the largest struct. */
const resultBytes = 256;

/**
 * The system calls that the C library links in. A game finds no files and an empty environment,
 * and all else answers ENOSYS.
 */
function noSystem(memory: () => WebAssembly.Memory): WebAssembly.ModuleImports {
  const calls: Record<string | symbol, Exported | undefined> = {
    fd_prestat_get: () => 8, // EBADF, which ends the list of folders
    environ_sizes_get: (...addresses) => {
      for (const address of addresses) new DataView(memory().buffer).setUint32(address, 0);
      return 0;
    },
  };
  return new Proxy({}, { get: (_, name) => calls[name] ?? (() => 52) });
}

/** Which argument of a call is text. Taken for a number it would be an address, and the reverse. */
const textArguments: Record<string, number | undefined> = {
  forfeit: 2,
  key: 2,
  axis: 2,
  set_action: 2,
  send_command: 2,
  command: 2,
  say: 2,
  get_number: 2,
  get_integer: 2,
  get_text: 2,
  get_entities: 1,
  get_event_number: 2,
  get_event_text: 2,
  link_lost: 1,
};

export class Core {
  /** Where a call is told to put what it gives. */
  readonly result: number;

  private readonly memory: WebAssembly.Memory;
  private data: DataView;
  private readonly borrowed: number[] = [];

  private constructor(private readonly exports: WebAssembly.Exports) {
    this.memory = exports.memory as WebAssembly.Memory;
    this.data = new DataView(this.memory.buffer);
    (exports._initialize as Exported)();
    this.result = this.exported("allocate")(resultBytes);
  }

  static async start(module: WebAssembly.Module): Promise<Core> {
    const instance: WebAssembly.Instance = await WebAssembly.instantiate(module, {
      wasi_snapshot_preview1: noSystem(() => instance.exports.memory as WebAssembly.Memory),
    });
    return new Core(instance.exports);
  }

  /** Calls `reprise_NAME`. False if what it asks for is absent. Throws for an error. */
  call(name: string, ...given: Argument[]): boolean {
    try {
      const code = this.exported(name)(
        ...given.map((one, at) => this.pass(one, textArguments[name] === at)),
      );
      if (code >= 0) return code === 0;
      const text = this.textAt(this.exported("error_text")());
      throw new RepriseError(errorCodes[-code - 1] ?? "system", text);
    } finally {
      for (const address of this.borrowed.splice(0)) this.exported("free")(address);
    }
  }

  /** Calls a function that fills a struct, which is its last argument. */
  get<Given extends Members>(
    struct: Struct<Given>,
    name: string,
    ...given: Argument[]
  ): Read<Given> | undefined {
    this.view.setUint32(this.result, struct.size, true);
    if (!this.call(name, ...given, this.result)) return undefined;
    const read: Record<string, unknown> = {};
    for (const { name: member, type, offset } of struct.members) {
      read[member] = this.read(type, this.result + offset);
    }
    return read as Read<Given>;
  }

  /** The same, for what is never absent. */
  need<Given extends Members>(
    struct: Struct<Given>,
    name: string,
    ...given: Argument[]
  ): Read<Given> {
    return this.get(struct, name, ...given) as Read<Given>;
  }

  /** A struct of text and 32-bit numbers, as an argument of the next call. */
  pack<Given extends Members>(struct: Struct<Given>, values: Partial<Read<Given>>): DataView {
    const packed = new DataView(new ArrayBuffer(struct.size));
    packed.setUint32(0, struct.size, true);
    for (const { name, type, offset } of struct.members) {
      const given = values[name] as Argument | null | undefined;
      const value = given === undefined || given === null ? 0 : this.pass(given, type === "text");
      if (type === "f32") packed.setFloat32(offset, value, true);
      else packed.setUint32(offset, value, true);
    }
    return packed;
  }

  /** Valid until the next call. */
  bytes(address: number, count: number): Uint8Array {
    return new Uint8Array(this.memory.buffer, address >>> 0, count);
  }

  /** Valid until the next call. */
  get view(): DataView {
    // Memory that has grown is another buffer.
    if (this.data.buffer !== this.memory.buffer) this.data = new DataView(this.memory.buffer);
    return this.data;
  }

  /** The text that the pointer at this address points to. */
  text(address: number): string {
    return this.textAt(this.view.getUint32(address, true));
  }

  private textAt(start: number): string {
    const all = new Uint8Array(this.memory.buffer, start);
    return all[0] === 0 ? "" : decoder.decode(all.subarray(0, all.indexOf(0)));
  }

  private exported(name: string): Exported {
    return this.exports[`reprise_${name}`] as Exported;
  }

  private pass(given: Argument, isText: boolean): number {
    const isNumeric = typeof given === "number" || ArrayBuffer.isView(given);
    if (isText ? typeof given !== "string" : !isNumeric) {
      const wanted = isText ? "text" : "a number";
      throw new RepriseError("argument", `${wanted} is needed, and not this ${typeof given}`);
    }
    if (typeof given === "number") return given;
    if (typeof given === "string") {
      if (given.includes("\0")) throw new RepriseError("argument", "text holds a zero character");
      const room = 3 * given.length + 1;
      const address = this.borrow(room);
      const bytes = this.bytes(address, room);
      bytes[encoder.encodeInto(given, bytes).written] = 0;
      return address;
    }
    const address = this.borrow(given.byteLength);
    this.bytes(address, given.byteLength).set(
      new Uint8Array(given.buffer, given.byteOffset, given.byteLength),
    );
    return address;
  }

  private borrow(size: number): number {
    const address = this.exported("allocate")(Math.max(size, 1));
    if (address === 0) throw new RepriseError("system", "out of memory");
    this.borrowed.push(address);
    return address;
  }

  private read(type: Type, at: number): unknown {
    const { view } = this;
    const float = (index: number): number => view.getFloat32(at + 4 * index, true);
    switch (type) {
      case "u32":
        return view.getUint32(at, true);
      case "i32":
        return view.getInt32(at, true);
      case "flag":
        return view.getUint32(at, true) !== 0;
      case "f32":
        return float(0);
      case "text":
        return this.text(at);
      case "f64":
        return view.getFloat64(at, true);
      case "u64":
        return Number(view.getBigUint64(at, true));
      case "floats3":
        return [float(0), float(1), float(2)];
      case "floats4":
        return [float(0), float(1), float(2), float(3)];
    }
  }
}
