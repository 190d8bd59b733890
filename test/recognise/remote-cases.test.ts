/** What the binary says inside an agent, under the preset. The verdicts are model-labelled. */
import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { refusal } from "../support/hook";
import { commandLine } from "../support/project";
import { BINARY, installed, Sandbox } from "../support/sandbox";

const CLUSTERS = { "kind-dev": "https://127.0.0.1:6443", "prod-eu": "https://k8s.acme.test" };
const LOCAL = "DATABASE_URL=postgres://app@localhost/shop\n";
const REMOTE = "DATABASE_URL=postgres://app@db.acme.test/shop\n";

function agentsProject(context = "kind-dev") {
  const box = new Sandbox().withRepository();
  box.config({ preset: "recommended" });
  box.env.AI_AGENT = "test";
  const clusters = Object.entries(CLUSTERS).map(([name, server]) => ({ name, cluster: { server } }));
  const contexts = clusters.map(({ name }) => ({ name, context: { cluster: name } }));
  box.write(".kube/config", JSON.stringify({ "current-context": context, clusters, contexts }));
  return box;
}

/** The action is `pass` whether a command is not watched at all, or is watched and freed by the preset. */
async function explain(box: Sandbox, command: string[], options = {}) {
  return JSON.parse((await box.run([BINARY, "explain", "--json", "--", ...command], options)).out);
}

/** The pattern, then `!` if it does harm, then the target. */
async function verdictOf(box: Sandbox, line: string, stdin?: string) {
  const { command, env } = commandLine(line);
  const { action, pattern, harms, target } = await explain(box, command, { env, stdin });
  return action === "pass" ? action : `${pattern}${harms.length > 0 ? "!" : ""} ${target}`;
}

const cases = readFileSync(join(import.meta.dir, "../cases/remote.jsonl"), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

test.each(cases.map((each) => [`${each.tool} ${each.args.join(" ")}`, each.action, each]))(
  "%s: %s",
  async (_, action, { tool, args, target, env, files = {}, context }) => {
    const box = agentsProject(context);
    for (const [name, text] of Object.entries<string>(files)) box.write(`work/${name}`, text);
    const result = await explain(box, [tool, ...args], { env });
    expect(result.action).toBe(action);
    if (target) expect(result.operations[0].target).toBe(target);
  },
);

test.each([
  ["dotenv -e .env.production -- prisma migrate deploy", "db-migrate db.acme.test/shop"],
  ["dotenv -c production -- prisma migrate deploy", "db-migrate db.acme.test/shop"],
  ["dotenv -e .env.staging -- prisma migrate deploy", "db-migrate null"],
  ["dotenv -e .env.test -- prisma migrate reset", "pass"],
  ["DATABASE_URL=file:dev.db env-cmd -f .env.production drizzle-kit migrate", "db-migrate db.acme.test/shop"],
  ["npx @dotenvx/dotenvx run -f .env.production -- drizzle-kit push", "db-migrate db.acme.test/shop"],
  ["npx dotenv-cli -e .env.production -- npx prisma migrate reset", "db-delete! db.acme.test/shop"],
  ["node --env-file=.env.production node_modules/knex/bin/cli.js migrate:latest", "db-migrate db.acme.test/shop"],
  ["DOTENV_CONFIG_PATH=.env.production ts-node node_modules/typeorm/cli schema:drop", "db-delete! db.acme.test/shop"],
  ["bun --env-file=.env.production run prisma db push", "db-migrate db.acme.test/shop"],
  ["uv run --env-file .env.production alembic upgrade head", "db-migrate db.acme.test/shop"],
  ["dotenv -e .env.production -- prisma db execute --file report.sql", "pass"],
  ["dotenv -e .env.production -- prisma db execute --file wipe.sql", "db-delete! db.acme.test/shop"],
])("a script `%s` gets the database of the file that it loads", async (script, expected) => {
  const box = agentsProject();
  const files = { ".env": LOCAL, ".env.test": LOCAL, ".env.production": REMOTE };
  for (const [name, text] of Object.entries({ ...files, "report.sql": "select 1;", "wipe.sql": "truncate t;" }))
    box.write(`work/${name}`, text);
  box.write("work/package.json", JSON.stringify({ scripts: { db: script } }));
  expect(await verdictOf(box, "npm run db")).toBe(expected);
});

test.each([
  ["ssh web.acme.test sudo -u postgres psql shop", "select count(*) from orders;", "pass"],
  ["ssh web.acme.test docker exec -i db psql -h localhost", "drop table orders;", "ssh-delete! web.acme.test"],
  ["ssh web.acme.test 'zcat dump.gz | psql'", "select 1;", "ssh-write web.acme.test"],
  ["ssh web.acme.test 'psql < fix.sql'", "select 1;", "ssh-write web.acme.test"],
  ["ssh web.acme.test bash -s", "uptime", "ssh-write web.acme.test"],
  ["ssh web.acme.test sudo bash", "cd /srv\nrm -r shop", "ssh-delete web.acme.test"],
  ["ssh web.acme.test", "docker compose down -v", "ssh-delete! web.acme.test"],
])("`%s` with the input %j: %s", async (line, stdin, expected) => {
  expect(await verdictOf(agentsProject(), line, stdin)).toBe(expected);
});

test.each([
  "poetry run npm publish",
  "pdm run npm publish",
  "hatch run +py=3.13 release:npm publish",
  "hatch env run -e release -- twine upload dist/shop.whl",
  "corepack pnpm publish",
])("`%s` asks, for a person too", async (line) => {
  const box = agentsProject();
  expect(await verdictOf(box, line)).toMatch(/^\w+-(publish|upload) /);
  box.env.AI_AGENT = undefined;
  expect(await verdictOf(box, line)).toMatch(/^\w+-(publish|upload) /);
});

test("the hook asks before a project's own wrapper publishes, and lets it build", async () => {
  const box = await installed();
  box.config({ preset: "recommended" });
  for (const name of ["gradlew", "mvnw"]) box.script(`${box.work}/${name}`, 'echo "ran $*"');
  for (const line of ["./gradlew clean build", "./gradlew publishToMavenLocal", "./mvnw -q verify"])
    expect(await refusal(box, line), line).toBeNull();
  for (const line of ["./gradlew publish", "./mvnw -B clean deploy"]) {
    expect(await refusal(box, line), line).toContain("tollgate approve");
    await box.tollgate("approve", (await box.json("pending"))[0].id);
    expect(await refusal(box, line), line).toBeNull();
  }
});

test("a migration below a program that brings its own variables is judged by those", async () => {
  const box = new Sandbox();
  box.config({ preset: "recommended" });
  box.write("work/.env", LOCAL);
  box.script("doppler", `shift 2; ${REMOTE.trim()} exec "$@"`);
  box.script("npx", "echo migrated");
  await box.install();
  const { code, out } = await box.sh("doppler run -- npx prisma migrate deploy", { env: { AI_AGENT: "test" } });
  expect([code, out, box.log()[0].operations[0].target]).toEqual([75, "", "db.acme.test/shop"]);
});
