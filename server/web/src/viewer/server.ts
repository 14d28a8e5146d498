// The routes of `reprise view`.

const watchMilliseconds = 1500;

export type Query = Record<string, string | number | undefined>;

/** The server answered, with a reason not to. */
export class Refusal extends Error {}

export class ViewServer {
  private constructor(
    private readonly id: string,
    private readonly file: string,
  ) {}

  /** The page reloads once another `view` answers at this address. */
  static async open(file: string): Promise<ViewServer> {
    const server = new ViewServer(await (await fetch("replay/id")).text(), file);
    setInterval(() => void server.get("id").catch(() => undefined), watchMilliseconds);
    return server;
  }

  async bytes(route: string, query: Query = {}): Promise<Uint8Array> {
    return new Uint8Array(await (await this.get(route, query)).arrayBuffer());
  }

  async json<Answer>(route: string, query: Query = {}): Promise<Answer> {
    return (await (await this.get(route, query)).json()) as Answer;
  }

  /** The parts of an answer about the ticks from `from` up to `end`, as they come. */
  async *scan<Part extends object>(
    route: string,
    query: Query,
    from: number,
    end: number,
  ): AsyncGenerator<Part & { next: number | null }> {
    for (let next: number | null = from; next !== null;) {
      const part: Part & { next: number | null } = await this.json(route, {
        ...query,
        from: next,
        end,
      });
      yield part;
      next = part.next;
    }
  }

  private async get(route: string, query: Query = {}): Promise<Response> {
    const all: Query = { ...query, id: this.id, file: this.file };
    const given = Object.entries(all).filter(([, value]) => value !== undefined);
    const parameters = new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
    const response = await fetch(`replay/${route}?${parameters.toString()}`);
    if (response.status === 409) {
      // The place in the old replay means nothing in the new one.
      history.replaceState(null, "", location.pathname + location.search);
      location.reload();
      await new Promise(() => undefined);
    }
    if (!response.ok) throw new Refusal(((await response.json()) as { error: string }).error);
    return response;
  }
}
