import { describe, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { BINARY, Sandbox } from "../support/sandbox";

function casesIn(name: string) {
  const lines = readFileSync(join(import.meta.dir, "../cases", name), "utf8")
    .trim()
    .split("\n");
  return lines
    .map((line) => JSON.parse(line))
    .map((each) => [`${each.tool} ${each.args.join(" ")} (${each.why})`, each]);
}

describe.each(["git.jsonl", "tools.jsonl"])("the binary gives each line of %s its pattern", (name) => {
  test.each(casesIn(name))(
    "%s",
    async (_, { tool, args, pattern, env, git_config = [], gh_aliases, cargo_aliases = {} }) => {
      const box = new Sandbox();
      if (tool === "git") {
        await box.withRepository().sh("git branch feature/x; git branch bug-fix; git tag v1; git push origin main:old");
      }
      for (const [key, value] of git_config) box.git("config", key, value);
      box.write(".config/gh/config.yml", Bun.YAML.stringify({ aliases: gh_aliases ?? {} }, null, 2));
      const aliases = Object.entries(cargo_aliases).map(([alias, text]) => `${alias} = "${text}"\n`);
      box.write(".cargo/config.toml", `[alias]\n${aliases.join("")}`);
      const { out } = await box.run([BINARY, "explain", "--json", "--", tool, ...args], { env });
      expect(JSON.parse(out)).toMatchObject({ pattern, action: pattern ? "prompt" : "pass" });
    },
  );
});
