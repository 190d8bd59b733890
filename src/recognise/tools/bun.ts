import { resolve } from "node:path";
import { merge } from "../readings";
import { withEnvFiles } from "../shell/command";
import type { Table } from "../tables/format";
import type { Call, Reading, Script, World } from "../vocabulary";
import { among, isOn, last, type Parsed, values } from "./options";
import {
  afterFetching,
  inEach,
  lifecycle,
  publication,
  published,
  runBinary,
  runScript,
  runScriptOrBinary,
  runShell,
  scriptNames,
  withScripts,
} from "./packages/actions";
import { destinationOf } from "./packages/destination";
import { installed, nearestPackage, type Package, select } from "./packages/workspace";
import { nextWord, readRest, unread } from "./subcommands";

const RUN_VALUED = `--cwd --env-file -F --filter --elide-lines --shell --watch-kill-signal -r --preload --require
  --import --cpu-prof-name --cpu-prof-dir --cpu-prof-interval --heap-prof-name --heap-prof-dir --heap-prof-interval
  --install -e --eval -p --print --port --conditions --fetch-preconnect --max-http-header-size --dns-result-order
  --redirect-warnings --disable-warning --title --unhandled-rejections --console-depth --user-agent --cron-title
  --cron-period --main-fields --extension-order --tsconfig-override -d --define --drop --feature -l --loader
  --jsx-factory --jsx-fragment --jsx-import-source --jsx-runtime`;
const PACKAGE_VALUED = `--cwd --env-file -F --filter --ca --cafile --cache-dir --backend --registry
  --concurrent-scripts --network-concurrency --omit --linker --minimum-release-age --minimum-release-age-excludes --cpu
  --os --libc --access --tag --otp --auth-type --gzip-level`;
const X_VALUED = "--cwd --env-file -p --package --minimum-release-age --registry --ca --cafile";
const MANAGING = "publish pm install i ci add a remove rm update";
/** Built-in commands that run no script, not even one of the same name. */
const INERT = "test build init create c upgrade repl info why audit outdated link unlink patch help";

export const bun: Table = {
  names: ["bun", "bunx"],
  patterns: [
    {
      id: "bun-publish",
      summary: "publishing a package",
      examples: ["bun publish", "bun publish --filter web"],
    },
  ],
  read(call, world) {
    const reading = read(call.tool === "bunx" ? ["x", ...call.args] : call.args, call, world);
    return withScripts(reading, "bun", underBun);
  },
};

function read(args: readonly string[], call: Call, world: World): Reading {
  // Bun takes the first argument without a dash for its command, and reads the options only then: `bun -r publish`.
  const first = args.find((arg) => !arg.startsWith("-"));
  const head = nextWord(unread(args), among(first, "publish x") ? {} : { valued: RUN_VALUED });
  const [command = ""] = head.words;
  const filtered = first !== "publish" && last(head, "F filter") !== undefined;
  if (among(command, MANAGING) && !filtered)
    return manage(command, readRest(unread(args), { valued: PACKAGE_VALUED }), call, world);
  if (isOn(head, "h help") || (among(command, INERT) && command === first && !filtered)) return {};
  const more = (valued: string): Parsed => nextWord(head, { valued });
  if (command === "exec") return runShell(more(RUN_VALUED).words[0] ?? "", [], directory(head, call), call.env);
  if (command !== "x") return run(command === "run" ? more(RUN_VALUED) : head, call, world);
  const line = more(X_VALUED);
  return afterFetching(runBinary(line.words[0], line.rest, directory(line, call), call.env));
}

function manage(command: string, line: Parsed, call: Call, world: World): Reading {
  const cwd = directory(line, call);
  const [, first] = line.words;
  if (isOn(line, "h help")) return {};
  if (command === "pm") {
    return first === "pack" || first === "version"
      ? lifecycle(first, [nearestPackage(cwd, world)], line, call.env)
      : {};
  }
  if (command !== "publish") return lifecycle("install", installed(cwd, world), line, call.env);
  const sent = published(targets(line, true, call, world), first, cwd, world);
  const operation = isOn(line, "dry-run")
    ? {}
    : publication("bun-publish", sent, cwd, destinationOf("bun", sent, line, call.env, world));
  return merge([operation, lifecycle("publish", sent, line, call.env)]);
}

function run(line: Parsed, call: Call, world: World): Reading {
  const [name] = line.words;
  if (name === undefined) return {};
  const args = line.rest.slice(line.rest[0] === "--" ? 1 : 0);
  const env = withEnvFiles(call.env, values(line, "env-file"));
  const start = (target: Package): Reading => {
    if (!isOn(line, "parallel sequential")) return runScriptOrBinary(target, name, args, env);
    const globs = [name, ...args].map((each) => new Bun.Glob(each));
    const picked = scriptNames(target).filter((each) => globs.some((glob) => glob.match(each)));
    return merge(picked.map((each) => runScript(target, each, [], env)));
  };
  return inEach(targets(line, false, call, world), ["run", name, isOn(line, "parallel sequential")], args, env, start);
}

function directory(line: Parsed, call: Call): string {
  return resolve(call.cwd, last(line, "cwd") ?? "");
}

function targets(line: Parsed, withRoot: boolean, call: Call, world: World): Package[] {
  const cwd = directory(line, call);
  const selectors = values(line, "F filter");
  const many = selectors.length > 0 || isOn(line, "workspaces r recursive");
  return many ? select(cwd, selectors, withRoot, world) : [nearestPackage(cwd, world)];
}

/** Bun puts itself in place of the other runners, and before PATH when it stands in for node. */
function underBun(script: Script): Script {
  const line = script.line
    .replace(/(?<![^\s;&|("'])(npm|pnpm|yarn) run /g, "bun run ")
    .replace(/(?<![^\s;&|("'])(npx|pnpx|pnpm dlx) /g, "bun x ");
  return { ...script, line, unshimmed: [...(script.unshimmed ?? []), "bun", "yarn"] };
}
