/** What a log of a million entries costs, beside an empty one. */
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { cleanUp } from "../test/support/cleanup";
import { installed } from "../test/support/sandbox";
import { measure, report } from "./measure";

const BATCHES = 100;
const BATCH_ENTRIES = 10_000;

const boxes = { empty: await installed(), million: await installed() };
for (const box of Object.values(boxes)) box.config({ default_action: "allow", audit: { max_bytes: 1e9 } });
await boxes.million.sh("git push");
const batch = boxes.million.read(".tollgate/audit.log").repeat(BATCH_ENTRIES);
for (let count = 0; count < BATCHES; count++) appendFileSync(join(boxes.million.home, "audit.log"), batch);

const lines = { "tollgate status": 7, "tollgate log": 7, "tollgate log --pattern none": 7, "git push -q": 50 };
for (const [line, rounds] of Object.entries(lines)) {
  const [program = "", ...args] = line.split(" ");
  const variants = Object.entries(boxes).map(([name, box]) => ({
    name,
    command: [join(box.bin, program), ...args],
    env: box.env,
    cwd: box.work,
  }));
  report(line, measure(variants, rounds), 0);
}
await cleanUp();
