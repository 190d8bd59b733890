import { expect, test } from "bun:test";
import { onBranch } from "../remote/team";
import type { Sandbox } from "../support/sandbox";

async function actions(box: Sandbox, lines: string[]) {
  const explained = await Promise.all(
    lines.map((line) => box.json("explain", "--", "git", "push", ...line.split(" "))),
  );
  return explained.map(({ action }) => action);
}

test("the preset allows feature work on a configured remote, and nothing else", async () => {
  const box = await onBranch({ protected: ["live/*"] }, "git push -q origin @:dev; git remote set-head origin dev");
  box.write("work/.tollgate.json", '{"protected": ["qa"]}');
  expect((await box.tollgate("install", "--preset", "recommended")).out).toContain("preset recommended");
  expect((await box.tollgate("install", "--preset", "recommended")).out).not.toContain("preset recommended");
  const free = ["origin vat", "origin vat:fresh", "--force-with-lease", "-f", "origin :vat", "origin vat:releases"];
  expect(await actions(box, free)).toEqual(free.map(() => "allow"));
  const guarded =
    "dev main master trunk develop staging prod production stable gh-pages release/1 release-1 live/eu qa";
  const others = ["--all", "--tags", "origin vat vat:main", "origin vat:refs/tags/v1", `${box.remote} vat`];
  const asked = [...guarded.split(" ").map((branch) => `origin vat:${branch}`), ...others];
  expect(await actions(box, asked)).toEqual(asked.map(() => "prompt"));
  expect((await box.json("status")).watched).toEqual(expect.arrayContaining(["docker-push", "gh-secret"]));
});

test("it speaks after the user's rules and before default_action", async () => {
  const rules = [{ pattern: "git-push", branch: "wip", action: "prompt" }];
  const box = await onBranch({ preset: "recommended", default_action: "deny", rules });
  expect(await actions(box, ["origin vat:wip", "origin vat", "origin vat:main"])).toEqual(["prompt", "allow", "deny"]);
  await box.sh("git push");
  expect(box.log()).toMatchObject([{ decision: "allowed-rule", rule: expect.stringMatching(/recommended preset/) }]);
});

test("a pattern for agents leaves a person's own command alone, also while the config is broken", async () => {
  const box = await onBranch({ preset: "recommended" });
  box.script("ssh", "");
  await box.install();
  const codes = async () => [
    (await box.sh("ssh web.acme.test reboot")).code,
    (await box.sh("GEMINI_CLI=1 ssh web.acme.test reboot")).code,
  ];
  expect(await codes()).toEqual([0, 75]);
  expect((await box.json("explain", "--", "ssh", "web.acme.test", "reboot")).hint).toContain("only inside an agent");
  box.write(".tollgate/config.json", "{");
  expect(await codes()).toEqual([0, 78]);
  box.config({ preset: "recommended", rules: [{ pattern: "ssh-*", agent: false, action: "deny" }] });
  expect(await codes()).toEqual([77, 75]);
});
