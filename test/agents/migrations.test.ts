/** Migrations meet no shim, so the hook itself asks about them. */
import { expect, test } from "bun:test";
import { join } from "node:path";
import { PAYLOADS, refusal, send } from "../support/hook";
import { BINARY, REAL_GIT, Sandbox, until } from "../support/sandbox";
import { Terminal } from "../support/terminal";

const MIGRATE = "python manage.py migrate";
const REMOTE = "DATABASE_URL=postgres://app:hunter2@db.acme.test/shop\n";

async function project(config = {}) {
  const box = new Sandbox().withRepository();
  const own = [
    "manage.py",
    "artisan",
    "bin/rails",
    ".venv/bin/python",
    ".venv/bin/alembic",
    "node_modules/.bin/prisma",
  ];
  for (const program of ["python", "php", "bundle", "rails", "alembic", ...own.map((file) => join(box.work, file))])
    box.script(program, "");
  box.write("work/.venv/pyvenv.cfg", "");
  box.write("work/.venv/bin/activate", "deactivate nondestructive\n");
  box.write("work/.env", REMOTE);
  box.config({ preset: "recommended", ...config });
  return box.install();
}

const SPELLINGS = [
  MIGRATE,
  "python3.13 -W ignore -u ./manage.py migrate shop",
  "python3 -m django migrate",
  "python -m alembic upgrade head",
  "./manage.py migrate",
  "uv run manage.py migrate",
  "uv run python manage.py migrate",
  "uv run python -m django migrate",
  "poetry run python manage.py migrate",
  "poetry run alembic upgrade head",
  "pipenv run ./manage.py migrate",
  ".venv/bin/python manage.py migrate",
  ".venv/bin/alembic upgrade head",
  "bin/rails db:migrate",
  "./bin/rails db:seed",
  "ruby bin/rails db:migrate",
  "bundle exec rails db:migrate",
  "bundle exec rake db:migrate",
  "php artisan migrate --force",
  "php8.3 -d memory_limit=-1 artisan migrate",
  "./artisan migrate",
  "node_modules/.bin/prisma migrate deploy",
];

test.each(SPELLINGS)("%s asks about a remote database, and is silent for a local one", async (line) => {
  const box = await project();
  const explained = async () => JSON.parse((await box.sh(`AI_AGENT=test tollgate explain --json -- ${line}`)).out);
  expect(await refusal(box, line)).toContain("tollgate approve");
  expect(box.log()).toMatchObject([{ pattern: "db-migrate", decision: "unanswered" }]);
  expect(await explained()).toMatchObject({ action: "prompt", target: "db.acme.test/shop" });
  box.write("work/.env", "DATABASE_URL=postgres://localhost/shop\n");
  expect([await refusal(box, line), (await explained()).action, box.log().length]).toEqual([null, "pass", 1]);
});

test("a client that meets no shim is not taken for local if only a run can tell its address", async () => {
  const box = await project();
  const [psql, redis] = ["psql", "redis-cli"].map((name) => box.script(join(box.root, "opt", name), ""));
  for (const line of [`${psql} "$(cat url)" -c 'drop table t'`, `${redis} -u "$(cat url)" flushall`])
    expect(await refusal(box, line)).toContain("would bypass tollgate");
  expect(await refusal(box, `${psql} shop -c "$(cat query)"`)).toBeNull();
});

test("reads and mere mentions pass", async () => {
  const box = await project();
  for (const line of [
    "python manage.py showmigrations",
    `python -c 'print("manage.py migrate")'`,
    "grep -r 'manage.py migrate' .",
    "bin/rails db:migrate:status",
    "claude --allowedTools mcp__stripe__create_refund -p hello",
  ])
    expect([line, await refusal(box, line)]).toEqual([line, null]);
});

test.each([
  `source .venv/bin/activate && alembic upgrade head 2>&1 | tail`,
  `cd .. && python work/manage.py migrate`,
  `gtimeout 60 ${MIGRATE}`,
])("the hook waits for one answer to `%s`, and a yes leaves it to the agent's own check", async (line) => {
  const box = await project();
  const inbox = new Terminal(box, [BINARY, "watch"]);
  await until(() => inbox.text());
  const answered = async (times: number, keys: string) => {
    const reply = send(box, "claude", PAYLOADS.claude(line, box.work));
    await inbox.see("]? [y/n/a]", times);
    inbox.type(keys);
    return (await reply).out;
  };
  expect(await answered(1, "n use the local one\r")).toMatch(/"deny".*no part of the line was run.*use the local one/);
  expect(JSON.parse(await answered(2, "y\r")).hookSpecificOutput).toEqual({
    hookEventName: "PreToolUse",
    additionalContext: "tollgate: the user approved it, so it runs now",
  });
  expect(box.decisions()).toEqual(["denied", "allowed-once"]);
});

test.each(Object.keys(PAYLOADS).filter((agent) => agent !== "opencode"))(
  "%s: it refuses before the registered time-out would let the command run",
  async (agent) => {
    const box = await project({ wait_seconds: 3600, notify: { command: ["true"] } });
    await box.tollgate("install", "--agents", agent);
    await box.sh(
      "perl -pi -e 's/1860/2/' ~/.claude/settings.json ~/.gemini/settings.json ~/.c*/hooks.json ~/.copilot/hooks/*",
    );
    expect((await send(box, agent, PAYLOADS[agent](MIGRATE, box.work))).out).toMatch(/"deny".*nobody answered/);
  },
);

test("nobody is asked about a line that is refused anyway, and two commands are approved in turn", async () => {
  const box = await project();
  expect(await refusal(box, `${MIGRATE} && ${REAL_GIT} push origin main`)).toContain("would bypass");
  expect(await box.json("pending")).toEqual([]);
  const line = `${MIGRATE} && python manage.py loaddata shops`;
  for (const command of ["migrate", "loaddata"]) {
    const told = await refusal(box, line);
    expect(told).toContain(`[manage.py ${command}`);
    expect(await new Terminal(box).run(told.match(/`(tollgate approve \w+)`/)[1])).toBe(0);
  }
  expect(await refusal(box, line)).toBeNull();
});

test.each([
  [MIGRATE, "python", "manage.py migrate"],
  ["bin/rails db:drop", "../work/bin/rails", "db:drop"],
  ["php artisan migrate", "php", "artisan migrate"],
])("`%s` waits as a request, and `approve --run` runs it once", async (line, program, args) => {
  const box = await project();
  box.script(program, 'echo "$*" >> ~/ran');
  const [, approve] = (await refusal(box, line)).match(/`(tollgate approve \w+)`/);
  expect(await new Terminal(box).run(`${approve} --run`)).toBe(0);
  expect(await refusal(box, line)).toContain("tollgate approve");
  expect([box.read("ran"), box.decisions()]).toEqual([`${args}\n`, ["unanswered", "allowed-once", "unanswered"]]);
});

test("what a rule allows is logged, harm still asks, and a variable's value is not stored", async () => {
  const box = await project({ rules: [{ pattern: "db-*", safe: true, action: "allow" }] });
  expect([await refusal(box, MIGRATE), box.decisions()]).toEqual([null, ["allowed-rule"]]);
  const told = await refusal(box, "python manage.py flush --database $WHICH", { env: { WHICH: "quiet-value" } });
  expect(told).toContain("tollgate approve");
  const { out } = await box.sh("cat ~/.tollgate/audit.log ~/.tollgate/requests/*.json");
  expect(told + out).not.toMatch(/quiet-value|hunter2/);
});
