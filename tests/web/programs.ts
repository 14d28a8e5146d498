// Runs the real binary.

import assert from "node:assert/strict";
import { type ChildProcess, execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, type TestContext } from "node:test";

export const binary = process.env.REPRISE_BINARY ?? "build/release/reprise";
const root = mkdtempSync(join(tmpdir(), "reprise-web-"));
after(() => rmSync(root, { recursive: true }));

export function tempFolder(): string {
  return mkdtempSync(join(root, "test-"));
}

/** What a command prints. It must succeed. */
export function reprise(...args: string[]): string {
  const { status, stdout, stderr } = spawnSync(binary, args, {
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });
  assert.equal(status, 0, `reprise ${args.join(" ")}\n${stdout}${stderr}`);
  return stdout;
}

export interface State {
  hash: string;
  players: { seat: number | null; name: string; pawn: number; position: number[]; yaw: number }[];
  entities: { id: number; components: Record<string, unknown> }[];
}

export function stateAt(replay: string, tick: number): State {
  return JSON.parse(reprise("state", replay, "--tick", String(tick), "--json")) as State;
}

export interface ActionLine {
  tick: number;
  seat: number;
  action: string;
  value: number;
  presses: number;
}

export function actionsIn(replay: string): ActionLine[] {
  const lines = reprise("export", replay, "--what", "actions").split("\n");
  return lines.filter(Boolean).map((line) => JSON.parse(line) as ActionLine);
}

export function pressesOf(actions: ActionLine[], name: string): number {
  return actions.reduce((sum, { action, presses }) => sum + (action === name ? presses : 0), 0);
}

/** `serve` or `view`, listening on loopback until the test ends. */
export class Server {
  private constructor(
    private readonly child: ChildProcess,
    readonly address: string,
    /** Where other clients connect. */
    readonly listen: string,
    readonly folder: string,
    private readonly program: string,
  ) {}

  static serve(
    test: TestContext,
    args: string[],
    folder = tempFolder(),
    http = "127.0.0.1:0",
    program = binary,
  ): Promise<Server> {
    const common = ["--listen", "127.0.0.1:0", "--http", http, "--record", folder, "--seed", "1"];
    // On a loaded machine a page can stall for seconds, which must not read as letting go.
    const patient = ["silence_ms=20000", "timeout_ms=60000", "handshake_ms=60000"].flatMap(
      (limit) => ["--limit", limit],
    );
    return Server.start(test, ["serve", ...common, ...patient, ...args], folder, program);
  }

  static view(test: TestContext, replay: string, ...args: string[]): Promise<Server> {
    return Server.start(test, ["view", replay, ...args], "");
  }

  private static async start(
    test: TestContext,
    args: string[],
    folder: string,
    program = binary,
  ): Promise<Server> {
    const child = spawn(program, [...args, "--json", "--log-level", "error"], {
      stdio: ["ignore", "pipe", "inherit"],
    });
    test.after(() => child.kill("SIGKILL"));
    const lines = createInterface(child.stdout);
    const [line] = (await Promise.race([once(lines, "line"), once(lines, "close")])) as [string?];
    assert.ok(line, `reprise ${args.join(" ")} did not start`);
    const { http, listen } = JSON.parse(line) as { http: string; listen: string };
    return new Server(child, http, listen, folder, program);
  }

  async stop(signal: NodeJS.Signals = "SIGTERM"): Promise<void> {
    const exited = once(this.child, "exit");
    if (this.child.kill(signal)) await exited;
  }

  /** Stops the server, and gives its one recording, which must verify. */
  async recording(): Promise<string> {
    await this.stop();
    const [name, ...others] = readdirSync(this.folder).filter((file) => file.endsWith(".rpl"));
    assert.ok(name && others.length === 0, "there should be one recording");
    execFileSync(this.program, ["verify", join(this.folder, name)]);
    return join(this.folder, name);
  }
}
