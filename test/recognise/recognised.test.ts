/** What is shown, stored and approved follows the command that was recognised, however it was reached. */
import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { maskArguments } from "../../src/recognise/mask";
import { splitWords } from "../../src/recognise/tools/words";
import { send } from "../support/hook";
import { installed, type Sandbox } from "../support/sandbox";

const SECRET = "plumjam";
const LINES = readFileSync(join(import.meta.dir, "../cases/secrets.txt"), "utf8")
  .trim()
  .split("\n");

async function shop(config: object = {}) {
  const box = await installed();
  for (const tool of ["gh", "npm", "npx", "kubectl"]) box.script(tool, `echo ${tool} >> "$HOME/ran"`);
  box.config({ preset: "recommended", wait_seconds: 0, ...config });
  await box.tollgate("install");
  return box;
}

async function everythingStored(box: Sandbox) {
  return JSON.stringify([box.log(), await box.json("pending")]);
}

test.each(LINES)("the secret in %s is masked", (line) => {
  const [tool, ...args] = splitWords(line.replace("@SECRET@", SECRET));
  expect(maskArguments(tool, args).join(" ")).not.toContain(SECRET);
});

test.each([
  `gh ss A -b ${SECRET}`,
  `gh ss A -b${SECRET}`,
  `gh key ${SECRET}`,
  `gh shell ${SECRET}`,
  `npx -c 'vercel --prod -t ${SECRET}'`,
  `npx deployer@npm:vercel --prod -t ${SECRET}`,
  `npm run deploy -- -t ${SECRET}`,
  `npm run later -- -t ${SECRET}`,
])("%s is masked as the command that it comes to", async (line) => {
  const box = await shop({ watch: [{ id: "later", tool: "npm", command: ["run", "later"] }] });
  const aliases = { ss: "secret set", key: "secret set KEY --body=$1", shell: '!gh secret set KEY -b "$1"' };
  box.write(".config/gh/config.yml", Bun.YAML.stringify({ aliases }));
  const scripts = { deploy: "./bin/vercel --prod", later: "fly deploy" };
  box.write("work/package.json", JSON.stringify({ name: "shop", scripts }));
  box.script("fly", "true");
  await box.tollgate("install");
  const { code, err } = await box.sh(line);
  expect([code, box.decisions()]).toEqual([75, ["unanswered"]]);
  expect(err + (await everythingStored(box))).not.toContain(SECRET);
});

test("an approval of a publish holds only for the registry and the tag that variables had set", async () => {
  const box = await shop();
  box.write("work/package.json", JSON.stringify({ name: "shop", version: "1.0.0" }));
  const staging = "npm_config_registry=https://stage.test npm_config_tag=beta npm publish";
  await box.sh(staging);
  const [{ id }] = await box.json("pending");
  await box.tollgate("approve", id);
  for (const line of ["npm publish", "npm_config_registry=https://stage.test npm publish"]) {
    expect((await box.sh(line)).code, line).toBe(75);
  }
  expect((await box.sh(staging)).code).toBe(0);
});

test("a local cluster does not count once an earlier command of the line may have switched to another", async () => {
  const box = await shop();
  const cluster = { name: "dev", cluster: { server: "https://127.0.0.1:40123" } };
  const context = { name: "dev", context: { cluster: "dev" } };
  box.write(".kube/config", JSON.stringify({ "current-context": "dev", clusters: [cluster], contexts: [context] }));
  const reply = async (command: string) => {
    const payload = { hook_event_name: "PreToolUse", cwd: box.work, tool_name: "Bash", tool_input: { command } };
    return (await send(box, "claude", payload)).out;
  };
  expect(await reply("make build && /opt/kubectl delete pod web")).toBe("");
  expect(await reply("kubectl config use-context eu && /opt/kubectl delete pod web")).toContain('"deny"');
});
