import { expect, test } from "bun:test";
import { installed, REAL_GIT } from "../support/sandbox";

test.each([
  ["2.29.3", true],
  ["2.30.0", false],
  ["2.50.1 (Apple Git-155)", false],
])("doctor says whether git %s is too old", async (version, isTooOld) => {
  const box = await installed();
  box.script("git", `[ "$1" != version ] || exec echo 'git version ${version}'; exec ${REAL_GIT} "$@"`);
  expect((await box.tollgate("doctor")).out.includes("install git 2.30 or later")).toBe(isTooOld);
});
