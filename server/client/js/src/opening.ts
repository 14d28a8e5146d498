// Opening a client, given what differs between a browser and Node.js.

import { Client } from "./client.js";
import { Core } from "./core.js";
import { RepriseError } from "./error.js";
import type { Options, Transport } from "./types.js";

export interface Platform {
  load: (place: string | URL) => Promise<BufferSource>;
  /** Throws for an address that it cannot reach. */
  transportTo(address: string): Transport;
}

const compiled = new Map<string, WebAssembly.Module>();

export async function fetchBytes(place: string | URL): Promise<ArrayBuffer> {
  const response = await fetch(place);
  if (!response.ok) throw new Error(`the answer was ${response.status}`);
  return response.arrayBuffer();
}

/** Each has a memory of its own, which goes when it does. */
export async function startCore(load: Platform["load"], wasm: Options["wasm"]): Promise<Core> {
  wasm ??= new URL("reprise.wasm", import.meta.url);
  try {
    if (typeof wasm !== "string" && !(wasm instanceof URL)) {
      return await Core.start(
        wasm instanceof WebAssembly.Module ? wasm : await WebAssembly.compile(wasm),
      );
    }
    const module = compiled.get(String(wasm)) ?? (await WebAssembly.compile(await load(wasm)));
    compiled.set(String(wasm), module);
    return await Core.start(module);
  } catch (error) {
    throw new RepriseError("system", `cannot load reprise.wasm: ${String(error)}`);
  }
}

export async function openOn(platform: Platform, options: Options): Promise<Client> {
  const transport = options.transport ?? platform.transportTo(options.address);
  return new Client(await startCore(platform.load, options.wasm), options, transport);
}

export async function onceReady(opening: Promise<Client>): Promise<Client> {
  const client = await opening;
  await client.ready;
  return client;
}
