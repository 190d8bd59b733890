/** What a yes or a rule covers for tools other than git, when files, input or the connection change. */
import { describe, expect, test } from "bun:test";
import { Sandbox } from "../support/sandbox";

const PSQL = "psql -h db.acme.test shop";
const [RAN, ASKED, REFUSED] = [0, 75, 77];

async function agentWith(config: object = { preset: "recommended" }) {
  const box = new Sandbox();
  for (const tool of ["psql", "mysql", "ssh", "scp", "helm", "aws", "kubectl", "docker"]) box.script(tool, "exit 0");
  box.config(config);
  await box.install();
  const run = async (line: string) => (await box.sh(line, { env: { AI_AGENT: "test", TOLLGATE_SESSION: "s" } })).code;
  async function approve(line: string, ...flags: string[]) {
    expect(await run(line)).toBe(ASKED);
    const [{ id }] = await box.json("pending");
    return (await box.tollgate("approve", id, ...flags)).code;
  }
  return { box, run, approve };
}

describe("an approval", () => {
  test.each([
    "scp note web.acme.test:",
    "helm upgrade shop ./chart --values=note",
    "aws iam put-role-policy --policy-document file://note",
    "kubectl exec -i db -- psql < note",
    "docker -H tcp://web.acme.test exec -i db psql < note",
  ])("of %s holds only for the same content", async (line) => {
    const { box, run, approve } = await agentWith();
    box.write("work/note", "insert into t values (1)");
    await approve(line);
    box.write("work/note", "insert into t values (2)");
    expect(await run(line)).toBe(ASKED);
    box.write("work/note", "insert into t values (1)");
    expect(await run(line)).toBe(RAN);
  });

  test("does not reach the server on another port", async () => {
    const { run, approve } = await agentWith();
    await approve(`${PSQL} -c vacuum`);
    expect(await run(`PGPORT=6543 ${PSQL} -c vacuum`)).toBe(ASKED);
    expect(await run(`${PSQL} -c vacuum`)).toBe(RAN);
  });

  test("cannot run a command that pipes statements into a pod", async () => {
    const { approve } = await agentWith();
    expect(await approve("echo vacuum | kubectl exec -i db -- psql", "--run")).toBe(1);
  });
});

describe("a remembered yes", () => {
  test("does not cover statements that were not read, or those for another database", async () => {
    const { box, run, approve } = await agentWith();
    box.write("work/dump.sql", `${"insert into t values (1);\n".repeat(40_000)}drop table t;`);
    await approve(`${PSQL} -c vacuum`, "--here");
    const expected = {
      [`${PSQL} -c '\\c shop' -c 'insert into t values (1)'`]: RAN,
      [`${PSQL} -f dump.sql`]: ASKED,
      [`cat dump.sql | ${PSQL}`]: ASKED,
      [`${PSQL} -c '\\c blog' -c 'insert into t values (1)'`]: ASKED,
      [`${PSQL} -c '\\c blog' -c 'select 1'`]: RAN,
      "mysql -h db.acme.test shop -e 'use `shop`; insert into t values (1)'": RAN,
      "mysql -h db.acme.test shop -e 'use blog; insert into t values (1)'": ASKED,
      "psql -c '\\c blog' -c 'drop table t'": RAN,
      "psql -c '\\c shop me db.acme.test' -c 'drop table t'": ASKED,
      "mysql -e 'connect shop db.acme.test; drop table t'": ASKED,
    };
    const actual = {};
    for (const line of Object.keys(expected)) actual[line] = await run(line);
    expect(actual).toEqual(expected);
  });

  test("for a pod does not cover a DROP that is piped in", async () => {
    const { run, approve } = await agentWith();
    await approve("kubectl exec db -- touch ready", "--here");
    expect(await run("echo 'insert into t values (1)' | kubectl exec -i db -- psql")).toBe(RAN);
    expect(await run("echo 'drop table t' | kubectl exec -i db -- psql")).toBe(ASKED);
  });
});

test("a rule against writes covers deletions, and one that allows writes does not", async () => {
  const { run } = await agentWith({
    rules: [
      { pattern: "db-write", action: "deny" },
      { pattern: "ssh-write", action: "allow" },
    ],
  });
  expect(await run(`${PSQL} -c 'drop table t'`)).toBe(REFUSED);
  expect(await run("ssh web.acme.test rm shop.log")).toBe(ASKED);
});

test("an agent's write does not run when the config and the record of what it watched are both damaged", async () => {
  const { box, run } = await agentWith();
  for (const file of ["config.json", "watched.json"]) box.write(`.tollgate/${file}`, "\0\0\0");
  expect(await run(`${PSQL} -c vacuum`)).toBe(78);
  expect((await box.sh(`${PSQL} -c vacuum`)).code).toBe(RAN);
});
