/** Passes a made-up secret through every pattern of every table, and then looks for it in all that tollgate wrote or sent. */
import { expect, test } from "bun:test";
import { realWorld } from "../../src/recognise/real-world";
import { allTables, readCall } from "../../src/recognise/tools/all-tools";
import { among, names } from "../../src/recognise/tools/options";
import { standIn, TOPIC } from "../support/ntfy";
import { commandLine } from "../support/project";
import { installed, REAL_GIT, type Sandbox, SYSTEM_PATH } from "../support/sandbox";
import { githubToken, randomText } from "../support/secrets";

/** No detector could know this one, so only its place gives it away. */
const SECRET = `hunter${randomText(4)}`;
const KEY = githubToken();
/** MCP calls are no commands, and the tests of the hook pass secrets through them. */
const TABLES = allTables().filter(({ names }) => !names.includes("mcp"));
const world = realWorld(() => REAL_GIT);

const ANY_TOOL = [
  `--token=${SECRET}`,
  `--set=MAILER=${SECRET}`,
  `--hook=https://app:a/${SECRET}@acme.test`,
  `--note=${KEY}`,
];

/** Each option that a table calls secret, with its value attached and, where the tool allows it, apart. */
function secretOptions({ secrets = [], options: syntax }, args: string[]) {
  const spellings = (options: string, value: string) =>
    names(options)
      .filter(Boolean)
      .flatMap((option) => [
        [option + (option.length > 2 ? "=" : "") + value],
        ...(among(option, syntax?.attached ?? "") ? [] : [[option, value]]),
      ]);
  return secrets
    .filter(({ only }) => !only || only.split(/[,|]/).some((command) => args.join(" ").includes(command.trim())))
    .flatMap(({ options = "", settings = "" }) => [
      ...spellings(options, SECRET),
      ...spellings(settings, `K=${SECRET}`),
    ]);
}

/** The first example of each pattern, with as many secrets as can be added while it keeps that pattern. */
function examplesWithSecrets(box: Sandbox) {
  return TABLES.flatMap((table) =>
    table.patterns.map(({ id, examples }) => {
      const { command, env } = commandLine(examples[0]);
      const tool = command[0];
      let args = command.slice(1);
      for (const words of [...secretOptions(table, args), ...ANY_TOOL.map((word) => [word])]) {
        const tried = table.options?.endAt === undefined ? [...args, ...words] : [...words, ...args];
        const call = { tool, args: tried, cwd: box.work, env: { ...box.env, PATH: SYSTEM_PATH, ...env } };
        if (readCall(call, world)?.operations?.some(({ pattern }) => pattern === id)) args = tried;
      }
      return { table, tool, args, env };
    }),
  );
}

/** Every pattern asks, every tool but git is a stand-in, and the phone's server keeps what it is sent. */
async function watchedSandbox() {
  const box = await installed();
  const messages: string[] = [];
  const server = standIn(async (request) => {
    if (request.method !== "GET") messages.push(JSON.stringify([...request.headers]) + (await request.text()));
    return new Response(request.method === "GET" ? "" : "{}");
  });
  for (const name of TABLES.flatMap((table) => table.names)) if (name !== "git") box.script(name, "exit 1");
  const rules = TABLES.flatMap(({ patterns }) => patterns.map(({ id }) => ({ pattern: id, action: "prompt" })));
  box.config({
    rules,
    wait_seconds: 0,
    check_remote: false,
    notify: { ntfy: { server: server.url.origin, topic: TOPIC } },
  });
  await box.install();

  const printed: string[] = [];
  async function ask(command: string[], env = {}) {
    const { code, out, err } = await box.run(["env", ...command], { env });
    expect(code, `${command.join(" ")}\n${err}`).toBe(75);
    printed.push(out, err);
  }

  async function leaks() {
    expect(messages).not.toBeEmpty();
    const stored = await box.run(["grep", "-rhaF", "--exclude-dir=bin", "-e", SECRET, "-e", KEY, box.home]);
    const lines = [stored.out, ...messages, ...printed].flatMap((text) => text.split("\n"));
    return lines.flatMap((line) => line.match(new RegExp(`.{0,100}(?:${SECRET}|${KEY})`)) ?? []);
  }
  return { box, ask, leaks };
}

test("no pattern lets a secret into the home, the phone's messages or the output", async () => {
  const { box, ask, leaks } = await watchedSandbox();
  for (const { tool, args, env } of examplesWithSecrets(box)) await ask([tool, ...args], env);
  expect(await leaks()).toEqual([]);
}, 300_000);

test("nor does a package script that hands its arguments to the project's own copy of a tool", async () => {
  const { box, ask, leaks } = await watchedSandbox();
  const withOptions = examplesWithSecrets(box).filter(({ table, args }) => secretOptions(table, args).length > 0);
  const examples = new Map(withOptions.map((example) => [example.table, example]));
  for (const { tool, args, env } of examples.values()) {
    const own = box.script(`${box.work}/vendor/${tool}`, "exit 1");
    const scripts = { open: own, closed: [own, ...args].map(Bun.$.escape).join(" ") };
    box.write("work/package.json", JSON.stringify({ name: "shop", scripts }));
    await ask(["npm", "run", "open", "--", ...args], env);
    await ask(["npm", "run", "closed"], env);
  }
  expect(examples.size).toBeGreaterThan(5);
  expect(await leaks()).toEqual([]);
}, 300_000);

test("nor does an alias, a commit's subject, a remote's address or the reason for a no", async () => {
  const { box, ask, leaks } = await watchedSandbox();
  box.write(".config/gh/config.yml", "aliases:\n  ss: secret set\n");
  box.write(".cargo/config.toml", '[alias]\nship = "publish"');
  box.git("config", "alias.p", "push");
  box.git("remote", "set-url", "origin", `https://app:a/${SECRET}@code.test/acme/shop.git`);
  box.commit(`Set MAILER=${SECRET} and use ${KEY}`);
  await ask(["gh", "ss", "A", "-b", SECRET]);
  await ask(["gh", "ss", "A", `-b${SECRET}`]);
  await ask(["cargo", "ship", "--token", SECRET]);
  await ask(["git", "p", "-o", `deploy=${SECRET}`, "origin", "main"]);
  const [{ id }] = await box.json("pending");
  expect((await box.tollgate("deny", id, "--reason", `use MAILER=${SECRET}`)).code).toBe(0);
  expect(await leaks()).toEqual([]);
});

test("nor does a secret that a tool without such an option takes for an operand", async () => {
  const { box, ask, leaks } = await watchedSandbox();
  box.env.AI_AGENT = "test";
  box.write("work/package.json", JSON.stringify({ name: "shop", version: "1.0.0" }));
  const lines = [
    "bun publish --token",
    "git push origin --token",
    "git push --password",
    "gh pr merge --token",
    "vercel deploy --prod --password",
    "psql -h db.acme.test -c vacuum --password",
    "dropdb -h db.acme.test --password",
  ];
  for (const line of lines) await ask([...line.split(" "), SECRET]);
  expect(await leaks()).toEqual([]);
});
