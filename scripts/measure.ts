/** Timing for the benchmarks: the variants take turns, so that a busy machine slows them all alike. */

export interface Variant {
  name: string;
  command: string[];
  env: Record<string, string | undefined>;
  cwd?: string;
  input?: string;
}

export interface Measured {
  name: string;
  ms: number;
  megabytes: number;
}

function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
}

function runOnce({ name, env, cwd, input }: Variant, command: string[]): string {
  const result = Bun.spawnSync(command, { env, cwd, stdio: [input ? Buffer.from(input) : "ignore", "ignore", "pipe"] });
  if (!result.success) throw new Error(`${name} ended with ${result.exitCode}: ${result.stderr}`);
  return result.stderr.toString();
}

/** `ru_maxrss` of the children that this process has waited for, which it keeps across an exec. */
const PRINT_PEAK = `
  const usage = new BigInt64Array(18);
  const library = process.platform === "darwin" ? "libSystem.B.dylib" : "libc.so.6";
  require("bun:ffi").dlopen(library, { getrusage: { args: ["i32", "ptr"] } }).symbols.getrusage(-1, usage);
  process.stderr.write("\\n" + usage[4]);`;

/** Through a small shell, because a child of this process would count this process's own memory as its peak. */
function peakMegabytes(variant: Variant): number {
  const line = 'print=$1; shift; "$@" && exec "$0" -e "$print"';
  const report = runOnce(variant, ["/bin/sh", "-c", line, process.execPath, PRINT_PEAK, ...variant.command]);
  return Number(report.split("\n").at(-1)) / (process.platform === "darwin" ? 1e6 : 1e3);
}

export function measure(variants: readonly Variant[], rounds: number): Measured[] {
  const times = variants.map((): number[] => []);
  for (let round = 0; round < rounds; round++) {
    for (let turn = 0; turn < variants.length; turn++) {
      const index = (round + turn) % variants.length;
      const variant = variants[index] as Variant;
      const start = performance.now();
      runOnce(variant, variant.command);
      times[index]?.push(performance.now() - start);
    }
  }
  return variants.map((variant, index) => ({
    name: variant.name,
    ms: median(times[index] ?? []),
    megabytes: median(Array.from({ length: Math.min(rounds, 41) }, () => peakMegabytes(variant))),
  }));
}

/** Prints a Markdown table, with ratios to the variant at index `base`. */
export function report(title: string, rows: readonly Measured[], base: number): void {
  const { ms, megabytes, name } = rows[base] as Measured;
  console.log(`\n| ${title} | ms | × ${name} | peak MB | × ${name} |\n|---|--:|--:|--:|--:|`);
  for (const row of rows) {
    const figures = [
      row.ms.toFixed(2),
      (row.ms / ms).toFixed(2),
      row.megabytes.toFixed(1),
      (row.megabytes / megabytes).toFixed(2),
    ];
    console.log(`| ${[row.name, ...figures].join(" | ")} |`);
  }
}
