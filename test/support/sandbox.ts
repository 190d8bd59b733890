import { chmodSync, cpSync, existsSync, linkSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { onCleanUp } from "./cleanup";
import { makeScratch, removeScratch, template } from "./scratch";

export const BINARY = process.env.TOLLGATE_TEST_BINARY ?? resolve(import.meta.dir, "../../dist/tollgate");
/** TOLLGATE_TEST_GIT names a directory with another git, such as the oldest one that is supported. */
export const SYSTEM_PATH = [process.env.TOLLGATE_TEST_GIT, "/usr/bin:/bin:/usr/sbin:/sbin"].filter(Boolean).join(":");
export const REAL_GIT = Bun.which("git", { PATH: SYSTEM_PATH }) as string;

export function hasGit(version: string) {
  const [installed] = /\d+\.\d+\.\d+/.exec(Bun.spawnSync([REAL_GIT, "--version"]).stdout.toString());
  return Bun.semver.satisfies(installed, `>=${version}`);
}

/** Set by scripts/test-like-mac. */
const IS_LIKE_MAC = !!process.env.TOLLGATE_TEST_LIKE_MAC;
/** Whether tollgate reads /proc in a sandbox. */
export const HAS_PROC = existsSync("/proc/self/status") && !IS_LIKE_MAC;

export interface Options {
  cwd?: string;
  env?: Record<string, string | undefined>;
  stdin?: string;
  timeout?: number;
}

/** Polls until `probe` gives something truthy. */
export async function until<T>(probe: () => T | Promise<T>, what: () => string = () => String(probe)) {
  const deadline = Date.now() + 30_000;
  for (;;) {
    const value = await probe();
    if (value) return value;
    if (Date.now() > deadline) throw new Error(`gave up waiting for ${what()}`);
    await Bun.sleep(15);
  }
}

const GIT_ENV = {
  GIT_CONFIG_NOSYSTEM: "1",
  // Loopback servers speak http. A look at a made-up https or ssh remote must not leave the machine.
  GIT_ALLOW_PROTOCOL: "file:http",
  GIT_AUTHOR_NAME: "test",
  GIT_AUTHOR_EMAIL: "test@example.invalid",
  GIT_COMMITTER_NAME: "test",
  GIT_COMMITTER_EMAIL: "test@example.invalid",
};

/** A HOME as `script` leaves it, made once. The script has the system's programs, and the binary as `$0`. */
export function preparedHome(script: string) {
  return template((cwd) => {
    const env = { HOME: cwd, PATH: SYSTEM_PATH, ...GIT_ENV };
    const result = Bun.spawnSync(["bash", "-ec", script, BINARY], { cwd, env });
    if (!result.success) throw new Error(`${script}: ${result.stderr}`);
  });
}

const freshInstall = preparedHome('"$0" install');

const shop = preparedHome(`
  mkdir -p blank/hooks blank/info
  git init -q --template=blank --bare -b main remote.git
  git init -q --template=blank -b main work
  rm -r blank
  cd work
  git remote add origin ~/remote.git
  git commit --allow-empty -qm "Start the shop"
  git push -qu origin main
  git commit --allow-empty -qm "Fix the VAT table"`);

/** A temporary HOME and a synthetic PATH: the shims, then `tools` for stand-ins, then the system's directories. */
export class Sandbox {
  readonly root = makeScratch();
  readonly home = join(this.root, ".tollgate");
  readonly bin = join(this.home, "bin");
  readonly tools = join(this.root, "tools");
  readonly work = join(this.root, "work");
  readonly remote = join(this.root, "remote.git");
  readonly env: Record<string, string | undefined> = {
    HOME: this.root,
    PATH: `${this.bin}:${this.tools}:${SYSTEM_PATH}`,
    TERM: "xterm-256color",
    // A Mac always has a desktop, which the tests must leave alone.
    ...(process.platform === "darwin" && { SSH_CONNECTION: "test" }),
    ...(IS_LIKE_MAC && { TOLLGATE_PROCESS_TABLE: "ps", TOLLGATE_IGNORE_CASE: "1" }),
    ...GIT_ENV,
  };

  /** The words that go before every command. `isolate` in network.ts sets them. */
  prefix: string[] = [];

  constructor() {
    mkdirSync(this.tools);
    mkdirSync(this.work);
    onCleanUp(() => removeScratch(this.root));
  }

  /** Starts a command in a POSIX session of its own, so that it never sees the terminal the tests run in. */
  start(command: string[], options: Options = {}) {
    const child = Bun.spawn([...this.prefix, ...command], {
      cwd: options.cwd ?? this.work,
      env: { ...this.env, ...options.env },
      stdio: [options.stdin === undefined ? "ignore" : Buffer.from(options.stdin), "pipe", "pipe"],
      detached: true,
      timeout: options.timeout ?? 50_000,
    });
    onCleanUp(() => child.kill("SIGKILL"));
    const done = Promise.all([child.exited, child.stdout.text(), child.stderr.text()]).then(([code, out, err]) => ({
      code,
      out,
      err,
    }));
    return { child, done };
  }

  run(command: string[], options?: Options) {
    return this.start(command, options).done;
  }

  sh(script: string, options?: Options) {
    return this.run(["bash", "-c", script], options);
  }

  tollgate(...args: string[]) {
    return this.run([BINARY, ...args]);
  }

  async json(command: string, ...args: string[]) {
    return JSON.parse((await this.tollgate(command, "--json", ...args)).out);
  }

  /** Sandboxes share one installed copy of the binary through hard links: replace that file, never write into it. */
  async install() {
    const isFirst = !existsSync(this.bin);
    if (isFirst) {
      mkdirSync(this.bin, { recursive: true, mode: 0o700 });
      const shared = join(freshInstall(), ".tollgate/bin");
      const filter = (path: string) => path !== join(shared, "tollgate");
      cpSync(shared, this.bin, { recursive: true, verbatimSymlinks: true, filter });
      linkSync(join(shared, "tollgate"), join(this.bin, "tollgate"));
    }
    const { code, err } = await this.run([isFirst ? join(this.bin, "tollgate") : BINARY, "install"]);
    if (code !== 0) throw new Error(err);
    return this;
  }

  /** The real git, past any shim. Throws if it fails. */
  git(...args: string[]) {
    const result = Bun.spawnSync([REAL_GIT, ...args], { cwd: this.work, env: { ...this.env, PATH: SYSTEM_PATH } });
    if (!result.success) throw new Error(`git ${args.join(" ")}: ${result.stderr}`);
    return result.stdout.toString().trim();
  }

  commit(message: string) {
    this.git("commit", "--allow-empty", "-qm", message);
  }

  /** `work` on main, tracking the bare `remote` and one commit ahead of it. */
  withRepository() {
    cpSync(shop(), this.root, { recursive: true });
    this.write("work/.git/config", this.read("work/.git/config").replace(shop(), this.root));
    return this;
  }

  /** Whether the remote's branch is where the local one is. */
  pushed(branch = "main") {
    const ref = `refs/heads/${branch}`;
    return this.git("ls-remote", this.remote, ref).startsWith(this.git("rev-parse", ref));
  }

  /** Writes a file; a relative path starts at the sandbox's HOME. */
  write(path: string, content: string | Uint8Array) {
    const file = resolve(this.root, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, content);
    return file;
  }

  read(path: string) {
    const file = resolve(this.root, path);
    return existsSync(file) ? readFileSync(file, "utf8") : "";
  }

  /** A stand-in program, on PATH behind the shims unless `name` is an absolute path. */
  script(name: string, body: string) {
    const file = this.write(resolve(this.tools, name), `#!/bin/bash\n${body}\n`);
    chmodSync(file, 0o755);
    return file;
  }

  config(config: object) {
    this.write(join(this.home, "config.json"), JSON.stringify(config));
  }

  log() {
    const lines = this.read(join(this.home, "audit.log")).split("\n");
    return lines.filter(Boolean).map((line) => JSON.parse(line));
  }

  decisions() {
    return this.log().map((entry) => entry.decision);
  }
}

/** The usual starting point: tollgate installed, and a commit that waits to be pushed. */
export function installed() {
  return new Sandbox().withRepository().install();
}
