import { expect, test } from "bun:test";
import { scriptAbove, scriptName } from "../../src/state/task-runner";

test.each([
  ["npm run deploy -- -t hunter2", "npm run deploy"],
  ["npm -w web run deploy", "npm run deploy"],
  ["npm test", "npm test"],
  ["pnpm -F web deploy:prod", "pnpm deploy:prod"],
  ["/x/.yarn/releases/yarn-4.1.0.cjs run ship", "yarn run ship"],
  ["bun run ship", "bun run ship"],
  ["make -C infra -j 4 TOKEN=hunter2 deploy", "make deploy"],
  ["make", "make"],
  ["just ship", "just ship"],
  ["mise run release", "mise run release"],
  ["mise release", "mise release"],
  ["deno task ship", "deno task ship"],
  ["npm exec vercel", undefined],
  ["npx vercel", undefined],
  ["pnpm dlx vercel", undefined],
  ["bun run agent.ts", undefined],
  ["bun ./agent", undefined],
  ["mise exec -- claude", undefined],
  ["deno run agent.ts", undefined],
  ["constructor x", undefined],
])("%s runs the script %p", (line, name) => {
  expect(scriptName(line.split(" "))).toBe(name);
});

/** `commands` go upwards from the shim. From `markedUpTo` on they lack the agent's marker, and `|` ends the session. */
function above(commands: string[], markedUpTo = Infinity) {
  const end = commands.includes("|") ? commands.indexOf("|") : Infinity;
  const lineage = ["git push", ...commands].map((command, pid) => ({
    pid,
    parent: pid + 1,
    session: pid > end ? 2 : 1,
    started: "now",
    command,
  }));
  const env = { TOLLGATE_RUN: "c41d07" };
  const startingVariables = (pid) => (name) => (pid < markedUpTo ? env[name] : undefined);
  return scriptAbove({ lineage }, { env, startingVariables });
}

test("the outermost script counts, also behind its interpreter", () => {
  const commands = ["sh -c git push", "make push", "sh -c make push", "node --no-warnings /x/pnpm.cjs ship", "-bash"];
  expect(above(commands)).toEqual({ name: "pnpm ship", pid: 4, started: "now" });
});

test.each<[string, string[], number?]>([
  ["a known agent", ["make push", "claude", "npm run agent"], Infinity],
  ["an agent that is known only by its variables", ["make push", "./my-agent", "npm run agent"], 2],
  ["what tollgate run started", ["make push", "npm run agent", "tollgate start-on-pty c41d07 -- npm"], Infinity],
  ["another terminal", ["make push", "|", "npm run tmux"], Infinity],
])("a script that started %s does not count", (_, commands, markedUpTo) => {
  expect(above(commands, markedUpTo)?.name).toBe("make push");
  expect(above(["bash", ...commands.slice(1)], markedUpTo)).toBeUndefined();
});
