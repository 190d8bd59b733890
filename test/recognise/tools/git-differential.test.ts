import { expect, test } from "bun:test";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { realWorld } from "../../../src/recognise/real-world";
import { git } from "../../../src/recognise/tools/git";
import { REAL_GIT, Sandbox, SYSTEM_PATH } from "../../support/sandbox";
import { generate } from "./git-lines";

const PROGRAM = process.env.GIT_PROGRAM ?? REAL_GIT;
const LINES = Number(process.env.GIT_LINES ?? 300);
const SEED = process.env.GIT_SEED ?? "1";
const REMOTES = ["origin.git", "fork.git"];

const CONFIG = `[remote "origin"]
url = ../origin.git
fetch = +refs/heads/*:refs/remotes/origin/*
[remote "fork"]
url = ../fork.git
fetch = +refs/heads/*:refs/remotes/fork/*
[remotes]
both = origin fork
[url "../"]
insteadOf = short:
[branch "main"]
remote = origin
merge = refs/heads/main
[branch "side"]
remote = origin
merge = refs/heads/side
[branch "feature/x"]
remote = origin
merge = refs/heads/main
[include]
path = included
`;

/** A repository and two remotes. `main` is ahead of them, `side` has diverged, and the tag `moved` differs. */
function arena() {
  const box = new Sandbox();
  box.git("init", "-q", "-b", "main");
  const commit = (name: string) => {
    box.write("work/sub/file", name);
    box.git("add", ".");
    box.commit(name);
    return box.git("rev-parse", "HEAD");
  };
  const [root, base, theirs] = ["root", "base", "theirs"].map(commit);
  box.git("reset", "-q", "--hard", base);
  const [ahead, tip] = ["ahead", "tip"].map(commit);
  box.git("tag", "-am", "v2", "v2", ahead);
  const annotated = box.git("rev-parse", "v2");
  const branches = { main: base, side: theirs, old: root, "feature/x": base };
  const under = (prefix: string, refs: object) =>
    Object.entries(refs).map(([name, id]) => [`refs/${prefix}/${name}`, id]);
  const remote = Object.fromEntries([
    ...under("heads", branches),
    ...under("tags", { moved: base, theirs }),
    ...under("notes", { commits: root }),
  ]);
  const local = Object.fromEntries([
    ...under("heads", { main: tip, side: ahead, "feature/x": tip, fresh: ahead }),
    ...under("tags", { v1: base, v2: annotated, moved: ahead }),
    ...under("notes", { commits: base }),
    ...under("remotes/origin", branches),
  ]);
  for (const name of REMOTES) {
    box.git("init", "-q", "--bare", "-b", "none", `../${name}`);
    box.git("-C", `../${name}`, "config", "receive.advertisePushOptions", "true");
    box.write(`${name}/objects/info/alternates`, `${box.work}/.git/objects`);
  }

  function setRefs(directory: string, refs: Record<string, string>) {
    rmSync(join(box.root, directory, "refs"), { recursive: true });
    box.write(`${directory}/refs/.keep`, "");
    box.write(
      `${directory}/packed-refs`,
      Object.entries(refs)
        .map(([name, id]) => `${id} ${name}\n`)
        .join(""),
    );
  }

  /** Puts everything back, and gives the call that `line` stands for. */
  function prepare(line: ReturnType<typeof generate>) {
    for (const name of REMOTES) setRefs(name, remote);
    setRefs("work/.git", local);
    box.write("work/.git/refs/heads/link", "ref: refs/heads/side\n");
    box.write("work/.git/HEAD", line.branch === "detached" ? `${tip}\n` : `ref: refs/heads/${line.branch}\n`);
    const files = { file: CONFIG, include: "" };
    const env = { ...box.env, PATH: SYSTEM_PATH, GIT_ALLOW_PROTOCOL: "file", MODE: "upstream", GIT_CONFIG_COUNT: "0" };
    const options = [...line.options];
    for (const { setting, source } of line.settings) {
      const [, key, section, subsection, name, value] = /^((\w+)(?:\.([^=]+))?\.(\w+))=(.*)$/.exec(setting);
      if (source === "option") options.push("-c", setting);
      else if (source === "environment") {
        const index = Number(env.GIT_CONFIG_COUNT);
        Object.assign(env, { [`GIT_CONFIG_KEY_${index}`]: key, [`GIT_CONFIG_VALUE_${index}`]: value });
        env.GIT_CONFIG_COUNT = String(index + 1);
      } else
        files[source] += `[${section}${subsection ? ` "${subsection}"` : ""}]\n${name} = ${JSON.stringify(value)}\n`;
    }
    box.write("work/.git/config", files.file);
    box.write("work/.git/included", files.include);
    return { tool: "git", args: [...options, ...line.args], cwd: box.work, env };
  }

  function changes() {
    return REMOTES.flatMap((name) => {
      const url = join(box.root, name);
      const listed = box.git("-C", url, "for-each-ref", "--format=%(refname) %(objectname)");
      const now = Object.fromEntries(
        listed
          .split("\n")
          .filter(Boolean)
          .map((entry) => entry.split(" ")),
      );
      return Object.keys({ ...remote, ...now })
        .filter((ref) => now[ref] !== remote[ref])
        .map((ref) => ({ url, ref, id: now[ref], kind: kindOf(ref, remote[ref], now[ref]) }));
    });
  }

  function kindOf(ref: string, before?: string, after?: string) {
    if (!after) return "deletion";
    if (!before) return "fast-forward";
    return ref.startsWith("refs/tags/") || box.git("rev-list", `${after}..${before}`) ? "overwrite" : "fast-forward";
  }

  return { prepare, changes };
}

/** What the operation fails to say about a change to its remote. */
function fault(change, operation) {
  if (!operation) return "no operation names this remote";
  const patterns = [operation.pattern, ...operation.also];
  if (change.kind === "overwrite" && operation.pattern !== "git-push-force") return "the overwrite is missed";
  if (change.kind === "deletion" && !patterns.includes("git-push-delete")) return "the deletion is missed";
  const covers = (glob: string) => new RegExp(`^${glob.replace("*", ".*")}$`).test(change.ref);
  if (!operation.destinations.some(covers)) return "no destination covers the ref";
  // subtree makes the commit that it sends, and a followed tag may mark any commit that the remote has.
  const unforeseen = !change.id || operation.includes || change.ref === "refs/tags/v2";
  return unforeseen || operation.updates.some(({ commit }) => commit === change.id)
    ? undefined
    : "no update has the commit";
}

test(
  `what git does to a remote is foreseen for ${LINES} generated command lines`,
  () => {
    const { prepare, changes } = arena();
    const world = realWorld(() => PROGRAM);
    const seen = { nothing: 0, "fast-forward": 0, overwrite: 0, deletion: 0 };
    const faults = [];
    let unknown = 0;
    for (let index = 0; index < LINES; index++) {
      const line = generate(`${SEED}:${index}`);
      const call = prepare(line);
      const { operations = [] } = git.read(call, world);
      Bun.spawnSync([PROGRAM, ...call.args], { cwd: call.cwd, env: call.env, timeout: 20_000 });
      const changed = changes();
      const worst = ["overwrite", "deletion", "fast-forward"].find((kind) =>
        changed.some((change) => change.kind === kind),
      );
      seen[worst ?? "nothing"]++;
      if (operations.some(({ pattern, remote }) => pattern === "git-push-force" && remote.urls.length === 0)) {
        unknown++;
        continue;
      }
      for (const change of changed) {
        const named = operations.filter(({ remote }) => remote.urls.includes(change.url));
        const found = (named.length > 0 ? named : [undefined]).map((operation) => fault(change, operation));
        if (found.every(Boolean)) faults.push(`${index} ${change.ref}: ${found[0]}: ${JSON.stringify(line)}`);
      }
    }
    console.log(Bun.spawnSync([PROGRAM, "--version"]).stdout.toString().trim(), JSON.stringify({ ...seen, unknown }));
    expect(faults).toEqual([]);
    expect(unknown).toBeLessThan(LINES / 50);
    for (const count of Object.values(seen)) expect(count).toBeGreaterThan(LINES / 50);
  },
  LINES * 1000,
);
