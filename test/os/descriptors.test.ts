import { expect, test } from "bun:test";
import { resolve } from "node:path";
import { Sandbox } from "../support/sandbox";

const EXEC = JSON.stringify(resolve(import.meta.dir, "../../src/os/exec.ts"));

/** Loads exec.ts with its branches for a Mac switched on, and with this system's number for FIONCLEX. */
const AS_ON_A_MAC = String.raw`Bun.plugin({ setup: (build) => build.onLoad({ filter: /os\/exec\.ts$/ }, ({ path }) => ({
  loader: "ts",
  contents: require("fs").readFileSync(path, "utf8").replace(/IS_MAC(?!.*from "|\s*\?\s*0x)/g, "true"),
})) });`;

test.each([
  ["this system's", ""],
  ["a Mac's", AS_ON_A_MAC],
])("on %s code path, a file that tollgate has opened does not reach the program that it becomes", async (_, start) => {
  const box = new Sandbox();
  const script = `${start}
    const { exec } = require(${EXEC});
    const own = Array.from({ length: 8 }, () => require("fs").openSync(${JSON.stringify(box.write("private", ""))}, "r"));
    exec("/bin/sh", ["sh", "-c", 'for fd; do [ ! -f /dev/fd/$fd ] || echo "$fd is open"; done; echo ran', "sh", ...own.map(String)]);`;
  expect(await box.run([process.execPath, box.write("script.js", script)])).toEqual({ code: 0, out: "ran\n", err: "" });
});
