/** What a full log costs (six parts of 10 MB, as the default limits allow), beside an empty one. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { cleanUp } from "../test/support/cleanup";
import { installed } from "../test/support/sandbox";
import { measure, report } from "./measure";

const PART_BYTES = 9_900_000;
const PARTS = ["", ".1", ".2", ".3", ".4", ".5"];

const boxes = { empty: await installed(), full: await installed() };
for (const box of Object.values(boxes)) box.config({ default_action: "allow" });
await boxes.full.sh("git push");
const entry = boxes.full.read(".tollgate/audit.log");
const part = entry.repeat(PART_BYTES / entry.length);
for (const suffix of PARTS) writeFileSync(join(boxes.full.home, `audit.log${suffix}`), part);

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
