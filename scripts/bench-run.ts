/** What `tollgate run` costs: time and memory for much output, beside `script`, and CPU while idle. Linux only. */
import { readdirSync, readFileSync } from "node:fs";
import { cleanUp } from "../test/support/cleanup";
import { BINARY, installed } from "../test/support/sandbox";
import { measure, report, type Variant } from "./measure";

const ROUNDS = Number(process.env.BENCH_RUN_ROUNDS ?? 5);
const IDLE_SECONDS = 10;
const LINES = {
  plain: "The quick brown fox jumps over the lazy dog, and then does it all again for the benchmark.\n",
  coloured:
    "\x1b[2K\x1b[1;32m✓\x1b[0m \x1b[38;5;244mtest/gate.test.ts\x1b[0m the push happens \x1b[2m[12 ms]\x1b[22m\n",
};

const box = await installed();

/** An outer `script` is the terminal. */
function onTerminal(name: string, line: string): Variant {
  return { name, command: ["script", "-qec", line, "/dev/null"], env: box.env, cwd: box.work };
}

function sample(line: string, megabytes: number): string {
  return box.write("output", Buffer.alloc(megabytes * 1e6, line));
}

for (const [kind, line] of Object.entries(LINES)) {
  const file = sample(line, 100);
  const variants = [
    onTerminal("script", `script -qec 'cat ${file}' /dev/null`),
    onTerminal("tollgate run", `${BINARY} run -- cat ${file}`),
  ];
  report(`100 MB of ${kind} output`, measure(variants, ROUNDS), 0);
}

const file = sample(LINES.coloured, 10);
const growing = [1, 10, 40].map((times) =>
  onTerminal(`${times}0 MB`, `${BINARY} run -- cat ${`${file} `.repeat(times)}`),
);
report("tollgate run, by amount of output", measure(growing, 1), 0);

function cpuMs(pid: string): number {
  const nanoseconds = (task: string): number =>
    Number.parseInt(readFileSync(`/proc/${pid}/task/${task}/schedstat`, "utf8"), 10);
  return readdirSync(`/proc/${pid}/task`).reduce((sum, task) => sum + nanoseconds(task) / 1e6, 0);
}

const idle = Bun.spawn([BINARY, "run", "--", "sh", "-c", "echo $PPID >~/leader; exec cat"], {
  env: box.env,
  terminal: {},
});
await Bun.sleep(3000);
const spent = (): number => cpuMs(String(idle.pid)) + cpuMs(box.read("leader").trim());
const before = spent();
await Bun.sleep(IDLE_SECONDS * 1000);
console.log(`\ntollgate run, idle for ${IDLE_SECONDS} s: ${(spent() - before).toFixed(2)} ms of CPU`);
idle.kill();
await idle.exited;
idle.terminal?.close();
await cleanUp();
