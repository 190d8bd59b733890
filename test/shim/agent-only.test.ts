/** psql stands for the tools that are asked about only inside an agent. */
import { describe, expect, test } from "bun:test";
import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { MARKERS } from "../../src/state/ancestry";
import { addProbe, HAS_LANE, tookLane } from "../support/fast-lane";
import { RUN } from "../support/run";
import { Sandbox } from "../support/sandbox";
import { Terminal } from "../support/terminal";

const WRITE = "psql -h db.acme.test shop -c 'insert into t values (1)'";
const DENIED = { pattern: "db-*", action: "deny" };

/** Installs with a `psql` that is the script `body`, or else the compiled probe. */
async function withPsql(body?: string) {
  const box = new Sandbox();
  if (body) box.script("psql", body);
  else await box.sh(`cp ${addProbe(join(box.root, "probe"))}/git ~/tools/psql`);
  await box.install();
  box.config({ rules: [DENIED] });
  return box.install();
}

/** A PATH on which the stand-in is the only psql. */
const alone = (box: Sandbox) => `PATH=${box.bin}:${box.tools};`;

describe.skipIf(!HAS_LANE)("on the fast lane (needs Linux, and a build that has it)", () => {
  test("a person's write passes straight after install, and an agent's does not", async () => {
    const box = await withPsql();
    expect(tookLane(await box.sh(WRITE))).toBe(true);
    const codes = await Promise.all(MARKERS.map(async (marker) => (await box.sh(`${marker}=1 ${WRITE}`)).code));
    expect(codes).toEqual(MARKERS.map(() => 77));
    expect(box.log()).toHaveLength(MARKERS.length);
  });

  test("below tollgate run it is closed, even without variables, and beside one it is open", async () => {
    const box = await withPsql();
    box.script("agent", `echo waits; read go; env -u TOLLGATE_RUN bash -c "${WRITE}; exit"`);
    const terminal = new Terminal(box);
    const end = terminal.enter(`${RUN} agent`);
    await terminal.see("waits");
    expect(tookLane(await box.sh(WRITE))).toBe(true);
    terminal.type("\r");
    expect(await end()).toBe(77);
    expect(readdirSync(join(box.home, "runs"))).toEqual([]);
  });

  test.each([
    ["says agent: false", { rules: [{ ...DENIED, agent: false }] }],
    ["names the exact pattern", { rules: [{ ...DENIED, pattern: "db-write" }] }],
    ["is on a watchlist", { default_action: "deny", watch: [{ id: "mine", tool: "psql", command: ["shop"] }] }],
  ])("a rule that %s counts for the very next command", async (_, config) => {
    const box = await withPsql();
    box.config(config);
    for (let turn = 0; turn < 2; turn++) expect((await box.sh(WRITE)).code).toBe(77);
  });

  test("so does a project's rule, once it is trusted", async () => {
    const box = await withPsql();
    box.write("work/.tollgate.json", JSON.stringify({ rules: [{ ...DENIED, agent: false }] }));
    expect(tookLane(await box.sh(WRITE))).toBe(true);
    const terminal = new Terminal(box);
    const end = terminal.enter("tollgate trust");
    await terminal.see("Type yes");
    terminal.type("yes\r");
    expect(await end()).toBe(0);
    expect((await box.sh(WRITE)).code).toBe(77);
  });

  test.each([
    ["a rule for agents", JSON.stringify({ rules: [{ ...DENIED, pattern: "db-write", agent: true }] })],
    ["a broken config", "{ broken"],
  ])("%s costs one start of the engine", async (_, config) => {
    const box = await withPsql();
    box.write(".tollgate/config.json", config);
    const [first, second] = [await box.sh(WRITE), await box.sh(WRITE)];
    expect([first.code, tookLane(first), tookLane(second)]).toEqual([0, false, true]);
  });

  test("a script takes it only if no other program of its name follows", async () => {
    const box = await withPsql("ulimit -Sn");
    // Bun raises the limit on open files.
    const limit = async () => (await box.sh(`${alone(box)} ulimit -Sn 77; PATH=$PATH:~/later; psql; psql`)).out;
    expect(await limit()).toEndWith("\n77\n");
    box.script(join(box.root, "later/psql"), "");
    expect(await limit()).not.toContain("77\n");
  });

  test.each([
    ["execs", 'exec psql "$@"'],
    ["waits for", 'psql "$@"; exit'],
  ])("a script that %s the shim again ends in 127", async (_, body) => {
    const box = await withPsql(`[ -z "$LOOP" ] && exit; (( ++LOOP > 200 )) && exit 99; ${body}`);
    expect((await box.sh(`${alone(box)} psql; LOOP=1 psql`)).code).toBe(127);
  });
});

test("a tool that is not installed gets no shim, and loses it once it has been removed", async () => {
  const box = await withPsql("");
  const install = () => box.sh(`${alone(box)} tollgate install`);
  box.script("mongosh", "");
  await install();
  expect(["mongosh", "drizzle-kit"].map((tool) => existsSync(join(box.bin, tool)))).toEqual([true, false]);
  // Another shell may still have it on PATH.
  await box.sh(`PATH=${box.bin}; tollgate install`);
  expect(existsSync(join(box.bin, "mongosh"))).toBe(true);
  rmSync(join(box.tools, "mongosh"));
  await install();
  expect((await box.sh(`${alone(box)} command -v mongosh`)).code).toBe(1);
});
