/** How every tollgate binary, and the benchmark's floor, is compiled. */
import { readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { errorText, Fault } from "../src/os/errors";
import { withPrelude } from "./prelude";
import { renewSignature } from "./signature";

/** Another platform than this one: Bun's name for it, and the path of its `bun`. */
interface Foreign {
  target: string;
  runtime: string;
}

/** Parts of the runtime that `trim` would keep only because a library might reach them. */
const UNUSED = `jit interpreter profiler source-maps process-report native-addons shadow-realm test macros shell dialogs
  ipc serialize serve sockets dns udp cookie url-pattern fs-router html-rewriter redis s3 web-crypto
  node-crypto brotli archive image`.split(/\s+/);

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
  renewSignature(bytes);
  await Bun.write(path, bytes);
}

/** Without a C compiler a build is slower to pass a command through, and otherwise the same. */
function addPrelude(path: string, { foreign, prelude }: Choices): void {
  const plain = readFileSync(path);
  try {
    writeFileSync(path, withPrelude(plain));
    // A package is built by whatever compiler its user has.
    if (!foreign && !Bun.spawnSync([resolve(path), "--version"], { argv0: "tollgate" }).success)
      throw new Error("the binary does not start with it");
  } catch (error) {
    if (prelude === "required") {
      rmSync(path);
      throw new Fault(`the prelude could not be built: ${errorText(error)}`);
    }
    writeFileSync(path, plain);
    console.error(`tollgate: built without the fast lane for git, which needs a C compiler: ${errorText(error)}`);
  }
}

interface Choices {
  foreign?: Foreign;
  /** For Linux only. */
  prelude?: "required" | "if possible";
}

export async function compile(entry: string, outfile: string, { foreign, prelude }: Choices = {}): Promise<void> {
  // Bun would add .exe to any other name of a Windows program.
  const draft = `${outfile}.${process.pid}.exe`;
  await build(entry, draft, foreign ? foreignOptions(foreign) : NATIVE);
  await deafen(draft, [...RUNTIME_VARIABLES, ...(foreign ? BYTECODE_VARIABLES : [])]);
  if (prelude) addPrelude(draft, { foreign, prelude });
  renameSync(draft, outfile);
}

if (import.meta.main) {
  const isWanted = process.platform === "linux" && process.env.TOLLGATE_PRELUDE !== "off";
  await compile("src/main.ts", process.argv[2] ?? "dist/tollgate", { prelude: isWanted ? "if possible" : undefined });
}
