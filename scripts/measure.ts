/** Timing for the benchmarks: the variants take turns, so that a busy machine slows them all alike. */

const HAS_TIME = Bun.which("/usr/bin/time") !== null;
if (!HAS_TIME)
  console.error("There is no /usr/bin/time, so peak memory is NaN: install the package `time` to measure it.");

export interface Variant {
  name: string;
  command: string[];
  env: Record<string, string | undefined>;
  cwd?: string;
  input?: string;
  /** The exit code that shows it did its work. */
  code?: number;
}

export interface Measured {
  name: string;
  ms: number;
  megabytes: number;
}

function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
}

function runOnce({ name, env, cwd, input, code = 0 }: Variant, command: string[]): string {
  const result = Bun.spawnSync(command, { env, cwd, stdio: [input ? Buffer.from(input) : "ignore", "ignore", "pipe"] });
  if (result.exitCode !== code) throw new Error(`${name} ended with ${result.exitCode}: ${result.stderr}`);
  return result.stderr.toString();
}

/** Through `time`, because a child of this process would count this process's own memory as its peak. */
function peakMegabytes(variant: Variant): number {
  if (!HAS_TIME) return Number.NaN;
  const mac = process.platform === "darwin";
  const report = runOnce(variant, ["/usr/bin/time", ...(mac ? ["-l"] : ["-f", "%M maximum"]), ...variant.command]);
  return Number(/(\d+) +maximum/.exec(report)?.[1]) / (mac ? 1e6 : 1e3);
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
    megabytes: median(Array.from({ length: Math.min(rounds, 15) }, () => peakMegabytes(variant))),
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
