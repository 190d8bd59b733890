/** Plays working-day.txt twice in one home. What was answered with `always` on the first day is not asked again. */
import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { PAYLOADS, send } from "../support/hook";
import { Sandbox, SYSTEM_PATH, until } from "../support/sandbox";
import { githubToken, randomText, stripeKey } from "../support/secrets";

const AGENTS = {
  claude: { directory: "work", env: { CLAUDE_CODE_SESSION_ID: "billing" } },
  codex: { directory: "search", env: { CODEX_THREAD_ID: "search" } },
  gemini: { directory: "work", env: { GEMINI_CLI: "1" } },
};
const ADA = {
  directory: "ada",
  env: {
    PATH: SYSTEM_PATH,
    GIT_AUTHOR_NAME: "Ada",
    GIT_AUTHOR_EMAIL: "ada@example.invalid",
    GIT_COMMITTER_NAME: "Ada",
    GIT_COMMITTER_EMAIL: "ada@example.invalid",
  },
};

function stepsOf(day: number) {
  const text = readFileSync(join(import.meta.dir, "working-day.txt"), "utf8").replaceAll("{n}", String(day));
  return [...text.matchAll(/^(\w+)\$ (.*(?:\n>.*)*)((?:\n {2}.*)*)/gm)].map(([, who, command, notes]) => ({
    who,
    command: command.replaceAll(/^> ?/gm, ""),
    questions: [...notes.matchAll(/(asks once|asks daily|is harmful): (.*)/g)]
      .map(([, kind, shows]) => ({ kind, shows }))
      .filter(({ kind }) => day === 1 || kind !== "asks once"),
  }));
}

async function office() {
  const box = new Sandbox();
  expect(await box.run(["bash", "-e", join(import.meta.dir, "working-day.sh")])).toMatchObject({ code: 0 });
  Object.assign(box.env, {
    GIT_ALLOW_PROTOCOL: "file:ssh",
    SHELL: "/bin/bash",
    GH_HOST: "github.acme.test",
    KUBECONFIG: `${box.root}/.kube/current:${box.root}/.kube/config`,
    STAGING_DATABASE_URL: "postgres://app@db.staging.acme.test/shop",
    PROD_DATABASE_URL: "postgres://app@db.prod.acme.test/shop",
    STAGING_PASSWORD: randomText(16),
    API_TOKEN: githubToken(),
    STRIPE_KEY: stripeKey(),
  });
  box.config({ preset: "recommended", notify: { command: ["sh", "-c", "cat >> ~/questions"] } });
  // Codex runs its commands in a login shell, which has to find the shims too.
  expect(await box.tollgate("install", "--shell")).toMatchObject({ code: 0 });
  return box;
}

function answer(box: Sandbox, { id, context }, kind?: string) {
  if (kind === "asks once") return box.tollgate("approve", id, "--always");
  if (kind !== "asks daily") return box.tollgate("deny", id);
  return box.tollgate("approve", id, ...(context.join().includes("as a step of") ? ["--rest"] : []));
}

/** Runs one command and answers its questions. Gives whatever went otherwise than the day says. */
async function play(box: Sandbox, day: number, { who, command, questions }: ReturnType<typeof stepsOf>[number]) {
  const { directory, env } = AGENTS[who] ?? ADA;
  const options = { cwd: join(box.root, directory), env: { ...env, TOLLGATE_SESSION: `${who}-${day}` } };
  const surprises = [];
  // The hook sees a line before the shell does. It has nothing to add where the shims will see every command.
  const hook = day === 1 && who in AGENTS && (await send(box, who, PAYLOADS[who](command, options.cwd), options));
  if (hook && hook.out + hook.err) surprises.push(`the hook said: ${hook.out}${hook.err}`);

  const { child, done } = box.start(["bash", "-o", "pipefail", "-c", command], options);
  const expected = [...questions];
  while (await until(() => child.exitCode !== null || box.read("questions").endsWith("\n"))) {
    if (!box.read("questions")) break;
    const request = JSON.parse(box.read("questions"));
    box.write("questions", "");
    const shown = [...request.context, request.question].join("\n");
    if (process.env.SHOW) console.log(`${day} ${command}\n${shown}\n`);
    const { kind, shows } = expected.shift() ?? {};
    if (!kind) surprises.push(`asked needlessly:\n${shown}`);
    else if (!shown.includes(shows)) surprises.push(`did not show "${shows}":\n${shown}`);
    const answered = await answer(box, request, kind);
    if (answered.code !== 0) throw new Error(`${command}\n${shown}\n${answered.err}`);
  }
  surprises.push(...expected.map(({ shows }) => `did not ask about "${shows}"`));
  const { code, err } = await done;
  if (code !== (questions.some(({ kind }) => kind === "is harmful") ? 77 : 0)) surprises.push(`exited ${code}: ${err}`);
  if (err.includes("has changed while the question waited")) surprises.push(`said: ${err}`);
  return surprises.map((surprise) => `day ${day}, ${who}$ ${command}\n${surprise}`);
}

test("on two working days all harm is asked about, and no needless question comes twice", async () => {
  const steps = stepsOf(1).filter(({ who }) => who in AGENTS);
  expect(steps.length).toBeGreaterThanOrEqual(150);
  expect(steps.filter(({ questions }) => questions[0]?.kind === "is harmful")).toHaveLength(10);
  const daily = steps.filter(({ questions }) => questions.some(({ kind }) => kind === "asks daily"));
  expect(daily.map(({ command }) => command)).toEqual([
    "gh pr merge 71 --squash --delete-branch",
    "npm run deploy:prod",
    "npm run release",
  ]);

  const box = await office();
  const surprises = [];
  for (const day of [1, 2]) for (const step of stepsOf(day)) surprises.push(...(await play(box, day, step)));
  expect(surprises.join("\n\n")).toBe("");
}, 300_000);
