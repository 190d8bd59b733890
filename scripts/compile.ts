/** How every tollgate binary, and the benchmark's floor, is compiled. */
import { renameSync } from "node:fs";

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

/** Variables by which the runtime could be turned into `bun`, made to load code, or stopped. No flag switches them off. */
const RUNTIME_VARIABLES: readonly string[] = ["BUN_BE_BUN", "BUN_OPTIONS", "BUN_FEATURE_FLAG_NO_ORPHANS"];

/** Renames those variables inside the binary, so that they reach the real tool and mean nothing to the shim. */
async function deafen(path: string): Promise<void> {
  const bytes = Buffer.from(await Bun.file(path).arrayBuffer());
  for (const name of RUNTIME_VARIABLES) {
    for (let at = bytes.indexOf(name); at >= 0; at = bytes.indexOf(name, at + 1)) bytes.write("TG_", at);
  }
  await Bun.write(path, bytes);
}

export async function compile(entry: string, outfile: string): Promise<void> {
  const draft = `${outfile}.draft`;
  const build = Bun.spawnSync([process.execPath, "build", ...FLAGS, entry, "--outfile", draft]);
  if (!build.success) throw new Error(`the build failed:\n${build.stdout}${build.stderr}`);
  await deafen(draft);
  renameSync(draft, outfile);
}

if (import.meta.main) await compile("src/main.ts", "dist/tollgate");
