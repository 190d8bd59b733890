import { onCleanUp } from "./cleanup";
import { type Sandbox, until } from "./sandbox";

export const NTFY = Bun.which("ntfy") as string;
export const TOPIC = "tollgate-0123secret4567";
export const TOKEN = "tk_0123456789abcdefghijklmnopqrs";

/** A server on loopback that answers as `fetch` says. */
export function standIn(fetch: (request: Request) => Response | Promise<Response>) {
  const server = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch });
  onCleanUp(() => void server.stop(true));
  return server;
}

/** The real ntfy server on loopback, and what a phone would do with it. */
export class Ntfy {
  readonly url: string;
  private readonly proxies: string[] = [];
  private process?: ReturnType<Sandbox["start"]>;

  constructor(
    private readonly box: Sandbox,
    private readonly settings: Record<string, string> = {},
  ) {
    const probe = Bun.listen({ hostname: "127.0.0.1", port: 0, socket: { data() {} } });
    this.url = `http://127.0.0.1:${probe.port}`;
    probe.stop(true);
  }

  /** One that lets nobody in without TOKEN, and with it only to tollgate's topics. */
  static locked(box: Sandbox) {
    return new Ntfy(box, {
      NTFY_AUTH_FILE: `${box.root}/users.db`,
      NTFY_AUTH_DEFAULT_ACCESS: "deny-all",
      NTFY_AUTH_USERS: `me:${Bun.password.hashSync("unused", "bcrypt")}:user`,
      NTFY_AUTH_ACCESS: "me:tollgate-*:rw",
      NTFY_AUTH_TOKENS: `me:${TOKEN}`,
    });
  }

  async start() {
    const env = { NTFY_VISITOR_REQUEST_LIMIT_BURST: "100000", ...this.settings };
    const config = this.box.write("ntfy.yml", "{}");
    this.process = this.box.start([NTFY, "serve", "--config", config, "--listen-http", new URL(this.url).host], {
      env,
    });
    await until(() => fetch(`${this.url}/v1/health`).catch(() => undefined));
    return this;
  }

  /** The address of a proxy in front of it. Where `interfere` gives a reply, the request gets that instead. */
  behindProxy(interfere: (request: Request) => Response | Promise<Response> | undefined) {
    const forward = async (request: Request) => {
      const { pathname, search } = new URL(request.url);
      const body = request.method === "POST" ? await request.text() : undefined;
      const reply = await fetch(this.url + pathname + search, { method: request.method, body });
      return new Response(reply.body, { status: reply.status });
    };
    const { origin } = standIn((request) => interfere(request) ?? forward(request)).url;
    this.proxies.push(origin);
    return origin;
  }

  async stop() {
    this.process?.child.kill("SIGKILL");
    await this.process?.done;
  }

  async events(kind: string, topic = TOPIC) {
    const headers = this.settings.NTFY_AUTH_FILE ? { Authorization: `Bearer ${TOKEN}` } : {};
    const text = await (await fetch(`${this.url}/${topic}/json?poll=1`, { headers })).text();
    return Bun.JSONL.parse(text).filter(({ event }) => event === kind);
  }

  /** Waits for the `count`th notification. */
  notification(count = 1, topic = TOPIC) {
    return until(async () => (await this.events("message", topic))[count - 1]);
  }

  withdrawal({ sequence_id, topic }) {
    return until(async () => (await this.events("message_delete", topic)).find((e) => e.sequence_id === sequence_id));
  }

  /** Sends the button's request as the app does, or with another body. */
  async tap({ actions }, label: string, forged?: string) {
    const { url, method, headers, body } = actions.find((action) => action.label === label);
    if (![this.url, ...this.proxies].includes(new URL(url).origin))
      throw new Error(`the button leads elsewhere: ${url}`);
    const response = await fetch(url, { method, headers, body: forged ?? body });
    if (!response.ok) throw new Error(await response.text());
  }
}
