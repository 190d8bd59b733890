/** How every tollgate binary, and the benchmark's floor, is compiled. */
import { readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { errorText, Fault } from "../src/os/errors";
import { compileLauncher, withPrelude } from "./prelude";
import { renewSignature } from "./signature";

/** Another platform than this one: Bun's name for it, and the path of its `bun`. */
interface Foreign {
  target: string;
  runtime: string;
}

/** Parts of the runtime that `trim` would keep only because a library might reach them. */
const UNUSED = `jit interpreter profiler source-maps process-report native-addons shadow-realm test macros shell dialogs
  ipc serialize serve sockets dns udp cookie url-pattern fs-router html-rewriter redis s3 web-crypto
  node-crypto brotli archive image cli lint fmt check install aot repl create upgrade run reload open-in-editor bundler
  inspector sqlite sql webassembly webview bun-info http2 http3 websocket worker node-vm password temporal bun-jsc
  module-graph mmap plugin cron secrets markdown xml diff color csrf`.split(/\s+/);

/**
 * Machine code and a trimmed runtime start sooner than bytecode, in less memory, from a third of the size. Without code
 * from strings the binary also starts in a deleted directory.
 */
const NATIVE = { compile: { aot: true, functionSource: false, trim: { locales: ["en"], remove: UNUSED } } };

/** Bun makes machine code only for the platform it runs on. Split bytecode is next best: a shim loads only its part. */
function foreignOptions({ target, runtime }: Foreign): Options {
  const remove = UNUSED.filter((part) => part !== "jit" && part !== "interpreter");
  const compile = { target, executablePath: runtime, trim: { locales: ["en"], remove } };
  return { bytecode: true, format: "esm", splitting: true, minify: true, compile };
}

/** Looser than bun-types, which lacks the experimental options. */
type Options = { compile: object } & Record<string, unknown>;

async function build(entry: string, outfile: string, options: Options): Promise<void> {
  const isolated = { autoloadDotenv: false, autoloadBunfig: false, disallowCodeGenerationFromStrings: "strict" };
  await Bun.build({ ...options, entrypoints: [entry], compile: { ...isolated, ...options.compile, outfile } });
}

/** Variables by which the runtime could be turned into `bun`, made to load code, or stopped. No flag switches them off. */
const RUNTIME_VARIABLES: readonly string[] = ["BUN_BE_BUN", "BUN_OPTIONS", "BUN_FEATURE_FLAG_NO_ORPHANS"];
/** A runtime for bytecode heeds these too, and BUN_JSC_*, which it matches without a string that could be renamed. */
const BYTECODE_VARIABLES: readonly string[] = ["BUN_INSPECT"];

/** Renames those variables inside the binary, so that they reach the real tool and mean nothing to the shim. */
async function deafen(path: string, names: readonly string[]): Promise<void> {
  const bytes = Buffer.from(await Bun.file(path).arrayBuffer());
  for (const encoding of ["latin1", "utf16le"] as const) {
    for (const name of names.map((each) => Buffer.from(each, encoding))) {
      for (let at = bytes.indexOf(name); at >= 0; at = bytes.indexOf(name, at + 1)) bytes.write("TG_", at, encoding);
    }
  }
  await Bun.write(path, bytes);
}

interface Choices {
  foreign?: Foreign;
  /** The form of the fast lane. The prelude is for Linux only. */
  lane?: "prelude" | "launcher";
  /** Whether it is a fault if the fast lane cannot be built. */
  isLaneRequired?: boolean;
}

/** Without a C compiler a build is slower to pass a command through, and otherwise the same. */
function goOnWithoutLane(error: unknown, { lane, isLaneRequired }: Choices): void {
  if (isLaneRequired) throw new Fault(`the ${lane} could not be built: ${errorText(error)}`);
  console.error(`tollgate: built without the fast lane, which needs a C compiler: ${errorText(error)}`);
}

function addPrelude(path: string, choices: Choices): void {
  const plain = readFileSync(path);
  try {
    writeFileSync(path, withPrelude(plain));
    // A package is built by whatever compiler its user has.
    if (!choices.foreign && !Bun.spawnSync([resolve(path), "--version"], { argv0: "tollgate" }).success)
      throw new Error("the binary does not start with it");
  } catch (error) {
    goOnWithoutLane(error, choices);
    writeFileSync(path, plain);
  }
}

/** In base64, as src/install/launcher.ts expects it. */
function launcherFor(choices: Choices): string {
  if (choices.lane !== "launcher") return "";
  const mac = choices.foreign && (choices.foreign.target.endsWith("aarch64") ? "aarch64" : "x86_64");
  try {
    return compileLauncher(mac).toString("base64");
  } catch (error) {
    goOnWithoutLane(error, choices);
    return "";
  }
}

export async function compile(entry: string, outfile: string, choices: Choices = {}): Promise<void> {
  const { foreign, lane } = choices;
  // Bun would add .exe to any other name of a Windows program.
  const draft = `${outfile}.${process.pid}.exe`;
  const define = { CARRIED_LAUNCHER: JSON.stringify(launcherFor(choices)) };
  try {
    await build(entry, draft, { ...(foreign ? foreignOptions(foreign) : NATIVE), define });
    await deafen(draft, [...RUNTIME_VARIABLES, ...(foreign ? BYTECODE_VARIABLES : [])]);
    renewSignature(draft);
    if (lane === "prelude") addPrelude(draft, choices);
    renameSync(draft, outfile);
  } finally {
    rmSync(draft, { force: true });
  }
}

/** The form of the fast lane that a system gets. `system` is as in `process.platform`, or starts a release file's name. */
export function usualLane(system: string): Choices["lane"] {
  if (system.startsWith("linux")) return "prelude";
  return system.startsWith("darwin") ? "launcher" : undefined;
}

function chosenLane(choice = ""): Choices {
  if (choice === "off") return {};
  if (choice === "launcher") return { lane: "launcher", isLaneRequired: true };
  if (choice === "") return { lane: usualLane(process.platform) };
  throw new Fault(`TOLLGATE_PRELUDE is ${choice}: set it to launcher or off, or unset it`);
}

if (import.meta.main) {
  try {
    await compile("src/main.ts", process.argv[2] ?? "dist/tollgate", chosenLane(process.env.TOLLGATE_PRELUDE));
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    console.error(`tollgate: ${error.message}`);
    process.exit(1);
  }
}
