/** What the hook costs for a line that is not watched, beside a pass-through that starts the engine. */
import { join } from "node:path";
import { cleanUp } from "../test/support/cleanup";
import { PAYLOADS } from "../test/support/hook";
import { installed } from "../test/support/sandbox";
import { measure, report } from "./measure";

const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 500);
const LINES = ["ls -la", "git status", "cd src && grep -rn TODO . | head -20", 'git add -A && git commit -m "$(date)"'];

const box = await installed();
const place = { env: box.env, cwd: box.work };
const shim = {
  name: "shim: git --version",
  command: [join(box.bin, "git"), "--version"],
  ...place,
  env: { ...box.env, TOLLGATE: "off" },
};
const hooks = LINES.map((line) => ({
  name: `hook: ${line.replace("|", "\\|")}`,
  command: [join(box.bin, "tollgate"), "hook", "claude"],
  input: JSON.stringify(PAYLOADS.claude(line, box.work)),
  ...place,
}));
report("unwatched", measure([shim, ...hooks], ROUNDS), 0);
await cleanUp();
