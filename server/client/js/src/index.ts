// The package in a browser. Node.js gets node.ts, which has the same names.

import type { Client } from "./client.js";
import { RepriseError } from "./error.js";
import { fetchBytes, onceReady, openOn, type Platform } from "./opening.js";
import type { Options } from "./types.js";
import { isWebSocket, webSocket } from "./websocket.js";

export type { Client } from "./client.js";
export { RepriseError } from "./error.js";
export type { State } from "./state.js";
export type * from "./types.js";
export { ActorFlag } from "./types.js";

const browser: Platform = {
  load: fetchBytes,
  transportTo(address) {
    if (isWebSocket(address)) return webSocket;
    const example = "such as ws://127.0.0.1:8080/ws for `serve --http :8080`";
    throw new RepriseError("argument", `a browser needs a WebSocket's address, ${example}`);
  },
};

/** Starts to connect. `onStatus` and `Client.ready` tell how it goes. */
export function open(options: Options): Promise<Client> {
  return openOn(browser, options);
}

/** Also waits for the first snapshot, and fails with the reason if it does not come. */
export function connect(options: Options): Promise<Client> {
  return onceReady(open(options));
}
