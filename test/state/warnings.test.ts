import { expect, test } from "bun:test";
import { join } from "node:path";
import { installed } from "../support/sandbox";

test.each([
  ["setup.json", ["install", "--shell"], "the choices made in `tollgate setup` are ignored"],
  ["hooks.json", ["uninstall"], "hooks are looked for only in the agents' usual settings files"],
])("a damaged %s is reported once, and `%j` goes on", async (name, args, consequence) => {
  const box = await installed();
  box.write(join(box.home, name), "{");
  const { code, err } = await box.run(["tollgate", ...args], { env: { SHELL: "/bin/bash" } });
  expect(code).toBe(0);
  expect(err.split(`warning: ${consequence}, because`)).toHaveLength(2);
  expect(err).toContain(`${name} is damaged`);
});

test("a push whose result cannot be recorded lands, with a warning", async () => {
  const box = (await installed()).withRepository();
  box.config({ default_action: "allow" });
  box.commit("Rates");
  box.write(join(box.home, "undo"), "a file in the place of the directory");
  const { code, err } = await box.sh("git push origin main");
  expect(code).toBe(0);
  expect(err).toContain("warning: the result of this push is missing from the log");
});
