/** How every tollgate binary, and the benchmark's floor, is compiled. */
import { renameSync } from "node:fs";
import { renewSignature } from "./signature";

/** Another platform than this one: Bun's name for it, and the path of its `bun`. */
interface Foreign {
  target: string;
  runtime: string;
}

const FLAGS: readonly string[] = [
  "--compile",
  // Machine code and a trimmed runtime start sooner than bytecode, in less memory, from a third of the size. They also
  // read no .env or bunfig.toml, and with the next flag they start in a deleted directory.
  "--aot",
  "--trim",
  "--trim-locales=en",
  "--disallow-code-generation-from-strings=strict",
  "--no-compile-autoload-dotenv",
  "--no-compile-autoload-bunfig",
  "--no-compile-function-source",
];

/** Bun makes machine code only for the platform it runs on. Split bytecode is next best: a shim loads only its part. */
function flagsFor(foreign: Foreign | undefined): readonly string[] {
  if (!foreign) return FLAGS;
  return [
    ...FLAGS.filter((flag) => !/^--aot|function-source/.test(flag)),
    ...["--bytecode", "--format=esm", "--splitting", "--minify"],
    ...[`--target=${foreign.target}`, `--compile-executable-path=${foreign.runtime}`],
  ];
}

/** Variables by which the runtime could be turned into `bun`, made to load code, or stopped. No flag switches them off. */
const RUNTIME_VARIABLES: readonly string[] = ["BUN_BE_BUN", "BUN_OPTIONS", "BUN_FEATURE_FLAG_NO_ORPHANS"];

/** Renames those variables inside the binary, so that they reach the real tool and mean nothing to the shim. */
async function deafen(path: string): Promise<void> {
  const bytes = Buffer.from(await Bun.file(path).arrayBuffer());
  for (const name of RUNTIME_VARIABLES) {
    for (let at = bytes.indexOf(name); at >= 0; at = bytes.indexOf(name, at + 1)) bytes.write("TG_", at);
  }
  renewSignature(bytes);
  await Bun.write(path, bytes);
}

export async function compile(entry: string, outfile: string, foreign?: Foreign): Promise<void> {
  // Bun would add .exe to any other name of a Windows program.
  const draft = `${outfile}.${process.pid}.exe`;
  const build = Bun.spawnSync([process.execPath, "build", ...flagsFor(foreign), entry, "--outfile", draft]);
  if (!build.success) throw new Error(`the build failed:\n${build.stdout}${build.stderr}`);
  await deafen(draft);
  renameSync(draft, outfile);
}

if (import.meta.main) await compile("src/main.ts", process.argv[2] ?? "dist/tollgate");
