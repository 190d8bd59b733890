import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { Sandbox } from "../support/sandbox";

test.each(["install", "uninstall"])("%s sweeps what killed processes left, and nothing else", async (command) => {
  const box = await new Sandbox().install();
  const ended = box.start(["true"]);
  await ended.done;
  const id = crypto.randomUUID();
  const dead = `${ended.child.pid}_${id}.tmp`;
  const left = [`bin/tollgate.${dead}`, `config.json.${dead}`, `trial.${dead}/bin/git`];
  const kept = [`bin/tollgate.${process.pid}_${id}.tmp`, "bin/notes.tmp"];
  for (const name of [...left, ...kept]) box.write(join(box.home, name), "");
  expect((await box.tollgate(command)).code).toBe(0);
  expect([...left, ...kept].filter((name) => existsSync(join(box.home, name)))).toEqual(kept);
});
