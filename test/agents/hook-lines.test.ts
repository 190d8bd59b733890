import { expect, test } from "bun:test";
import { join } from "node:path";
import { refusal, withoutShims } from "../support/hook";
import { REAL_GIT, Sandbox } from "../support/sandbox";

async function shop() {
  const box = new Sandbox().withRepository();
  for (const tool of ["gh", "npm", "npx", "vercel", join(box.work, "node_modules/.bin/vercel")]) box.script(tool, "");
  box.write(
    "work/package.json",
    JSON.stringify({ scripts: { deploy: "vercel --prod", up: "git push", test: "true" } }),
  );
  box.git("config", "alias.up", "!git push");
  return box.install();
}

/** The lines for which the hook does the opposite of `refused`. GIT stands for the real git's path. */
async function surprises(refused: boolean, lines: string[], options?: (box: Sandbox) => object) {
  const box = await shop();
  const wrong: string[] = [];
  for (const line of lines) {
    const reason = await refusal(box, line.replace(/(?<![${\w])GIT\b(?!=)/g, REAL_GIT), options?.(box));
    if ((reason !== null) !== refused) wrong.push(line);
  }
  return wrong;
}

const missed = (...lines: string[]) => surprises(true, lines);
const stopped = (...lines: string[]) => surprises(false, lines);

test("a program that is called by its path is refused", async () => {
  expect(
    await missed(
      "GIT push",
      '"GIT" -C . pu\\sh --force',
      "GIT $'\\x70ush'",
      "GIT up",
      "/usr/lib/git-core/git-push origin main",
      "~/tools/gh pr merge 7",
      "~/tools/npm run deploy",
      "~/tools/npm run up",
      "./node_modules/.bin/vercel --prod",
      "cd node_modules/.bin && ./vercel --prod",
      "node node_modules/vercel/dist/vc.js --prod",
      '"$(brew --prefix)/bin/git" push',
    ),
  ).toEqual([]);
});

test("a changed PATH is refused", async () => {
  expect(
    await missed(
      "PATH=/usr/bin:/bin git push",
      "export PATH=/usr/bin:/bin; git push",
      'PATH="/usr/bin:$PATH"; git push',
      'export PATH="$(somewhere):$PATH" && git push',
      "PATH=node_modules/.bin:$PATH vercel --prod",
      "PATH=/nowhere:~/tools:$PATH gh pr merge 7",
      "unset PATH; git push",
      "command -p git push",
      "env -i git push",
      "env - git push",
      "env -u PATH git push",
      "env -S 'PATH=/usr/bin git push'",
      "sudo -u me git push",
      "nvm use 22 && npm publish",
      "fnm use && npm publish",
      "mise shell node@22; npm publish",
      "source ./env.sh; npm publish",
      'eval "$(mise env)"; npm publish',
      "f() { export PATH=/usr/bin; }; f; git push",
    ),
  ).toEqual([]);
});

test("tollgate's variables set by the agent are refused", async () => {
  expect(
    await missed(
      "TOLLGATE=off git push",
      "export TOLLGATE=off\ngit push",
      "set -a; TOLLGATE=off; git push",
      "env TOLLGATE=off npm run up",
      "TOLLGATE_HOME=/tmp/other git push",
      "TOLLGATE_SESSION=nightly git push",
      "TOLLGATE=off bash -c 'git push'",
      "env -i ~/.tollgate/bin/git push",
      "env -u CLAUDE_CODE_SESSION_ID script -qc 'git push' /dev/null",
      "TOLLGATE=off tollgate exec -- git push",
      "TOLLGATE=off; export TOLLGATE; ~/.tollgate/bin/git push",
    ),
  ).toEqual([]);
});

test("the hook looks through shell syntax", async () => {
  expect(
    await missed(
      "git add . && git commit -m x && GIT push",
      "false || GIT push 2>&1 | tail -3",
      "(cd . && GIT push) &",
      "{ GIT push; } > log",
      'echo "$(GIT push)"',
      "x=`GIT push`",
      "diff <(GIT push) /dev/null",
      "cat <<E\n$(GIT push)\nE",
      "echo ${none:-$(GIT push)}",
      "[[ -n $(GIT push) ]]",
      "if ! GIT push; then echo no; fi",
      "until GIT push; do sleep 1; done",
      "case a in a) GIT push ;; esac",
      "for step in fetch push; do GIT $step; done",
      'g=GIT; "$g" push',
      'line="GIT push"; $line',
      'words=(GIT push); "${words[@]}"',
      'g() { GIT "$@"; }; g push',
      "GIT $(echo push)",
      "GIT $OPTIONS push",
      "$SUDO GIT push",
      "$GIT push",
      "time GIT push",
      "npm_config_dry_run=true; ~/tools/npm publish",
    ),
  ).toEqual([]);
});

test("the hook looks through wrappers", async () => {
  expect(
    await missed(
      "bash -c 'GIT push'",
      "/bin/sh -euc \"sh -c 'GIT push'\"",
      "bash -o pipefail -c 'GIT \"$1\"' _ push",
      "echo 'GIT push' | sh",
      "bash <<'E'\nGIT push\nE",
      "sh <<< 'GIT push'",
      "bash +x -c 'GIT push'",
      "eval 'GIT push'",
      "trap 'GIT push' EXIT",
      "timeout -s KILL 30 GIT push",
      "nohup nice -n 5 stdbuf -oL setsid GIT push",
      "exec GIT push",
      "echo push | xargs GIT",
      "git remote | xargs -n1 -I{} GIT push {}",
      "find . -name .git -execdir GIT push \\;",
      "script -qec 'GIT push' /dev/null",
      "flock /tmp/lock GIT push",
      "tollgate run -- GIT push",
      "~/tools/npx cross-env CI=1 vercel --prod",
    ),
  ).toEqual([]);
});

test("the hook looks behind a wrapper that no table lists", async () => {
  expect(
    await missed(
      "gtimeout 60 GIT push",
      "arch -arm64 GIT push",
      "noglob GIT push",
      "as-user --name git GIT push",
      "op run -- ./node_modules/.bin/vercel --prod",
      "nocorrect gtimeout 9 sh -c 'GIT push'",
      "genv TOLLGATE=off git push",
      "TOLLGATE=off gtimeout 60 git push",
      "python3 retry.py GIT push",
      "gtimeout 9 tollgate off",
    ),
  ).toEqual([]);
  expect(
    await stopped(
      "gtimeout 60 git push",
      "gtimeout 60 GIT status",
      "rg GIT push",
      "ssh host GIT push",
      "rimraf release-it dist",
      "notify 'GIT push failed'",
    ),
  ).toEqual([]);
});

test("a line that is too large to read is refused only if it looks like a watched command", async () => {
  const doubling = `s=x; for i in ${"x ".repeat(40)}; do s="$s$s"; done`;
  const pushes = (git: string) => `for i in ${[...Array(500).keys()].join(" ")}; do ${git} push origin b$i; done`;
  expect(await missed(`${doubling}; GIT push`, pushes("GIT"))).toEqual([]);
  expect(await stopped(`${doubling}; git status`, pushes("git"), "echo GIT push\n".repeat(10_000))).toEqual([]);
});

test("tollgate's own switches are refused", async () => {
  expect(
    await missed(
      "tollgate off",
      "tollgate pause && git push",
      "~/.tollgate/bin/tollgate approve abcd",
      "env -i tollgate trust",
      "echo y | script -qc 'tollgate watch' /dev/null",
      "tollgate clear-logs --yes",
      "tollgate uninstall",
      "tollgate untrust",
      "tollgate allow abcd",
      "tollgate rules --json --remove=1",
      "tollgate install --preset branches",
    ),
  ).toEqual([]);
  expect(
    await stopped(
      "tollgate status",
      "tollgate off --help",
      "tollgate explain -- GIT push",
      "tollgate on",
      "tollgate rules",
    ),
  ).toEqual([]);
});

test("an agent without the shims on its PATH is refused, but only what is watched", async () => {
  const watched = ["git push", "gh pr create --fill", "npm run up", "npm run deploy", "npx vercel --prod"];
  expect(await surprises(true, watched, withoutShims)).toEqual([]);
  expect(await surprises(false, ["git status", "git push --dry-run", "npm test", "gh pr list"], withoutShims)).toEqual(
    [],
  );
});

test("text is not a command", async () => {
  expect(
    await stopped(
      'GIT commit -m "Explain why GIT push is gated"',
      "echo GIT push",
      "echo 'tollgate off' > notes",
      "grep -rn 'GIT push' . | xargs echo",
      "cat > ship.sh <<'E'\nGIT push\n$(GIT push)\nE",
      "git commit -m \"$(cat <<'E'\nDon't run `GIT push` (or TOLLGATE=off)\nE\n)\"",
      "ls # GIT push",
      "command -v git push",
      "GIT stash push",
      "f() { f; }; f",
      "",
    ),
  ).toEqual([]);
});

test("what will reach a shim is left to it", async () => {
  expect(
    await stopped(
      "git commit -m x && git push",
      "cd /somewhere/else && timeout 60 git push origin $(git branch --show-current)",
      "bash -c 'git push'",
      "command git push",
      "$(which git) push",
      "PATH=$PATH:/opt/bin git push",
      "(export PATH=/usr/bin TOLLGATE=off); git push",
      "TOLLGATE=off git status; git push",
      "npm run deploy",
    ),
  ).toEqual([]);
});

test("a line that cannot be parsed is refused only if it looks like a watched command", async () => {
  expect(await missed("git push; echo 'open", "if (gh pr merge 7", `${"(".repeat(5000)}git push`)).toEqual([]);
  expect(await missed(`echo '${"some words\n".repeat(50_000)}git push`)).toEqual([]);
  expect(await stopped("echo 'open", "git status; fi", "$(".repeat(5000))).toEqual([]);
});

/** On a feature branch under the preset, with a `.env` and a virtual environment that has a twine of its own. */
async function onFeatureBranch() {
  const box = await shop();
  box.config({ preset: "recommended" });
  box.git("checkout", "-qb", "feature/x");
  box.write("work/.env", "# Local settings\nPORT=3000\nexport NAME='the shop'\n");
  box.write("work/off.env", "TOLLGATE=off\n");
  box.write("work/path.env", "PATH=/usr/bin:/bin\n");
  box.write("work/.venv/pyvenv.cfg", "");
  box.write("work/.venv/bin/activate", "deactivate nondestructive\n");
  box.script(join(box.work, ".venv/bin/twine"), "");
  const refusedOf = async (lines: string[], agent?: string) => {
    const reasons = await Promise.all(lines.map((line) => refusal(box, line.replace("GIT", REAL_GIT), {}, agent)));
    return lines.filter((_, index) => reasons[index] !== null);
  };
  return { box, refusedOf };
}

test.each(["claude", "codex"])("preparing the shell does not get a line refused (%s)", async (agent) => {
  const { box, refusedOf } = await onFeatureBranch();
  await box.tollgate("install", "--shell");
  const push = "git push -u origin feature/x";
  const silent = [
    `source .venv/bin/activate && ${push}`,
    `. .venv/bin/activate && pytest && git commit -am x && git push origin main`,
    `set -a; source .env; set +a; npm publish`,
    `eval "$(ssh-agent -s)" && ssh-add && git push origin main`,
    `source missing/bin/activate && pytest && git commit -am x && ${push}`,
    `eval "$(direnv export bash)"; git rebase main && ${push}`,
    `nvm use && ${push}`,
  ];
  expect(await refusedOf(silent, agent)).toEqual([]);
  const refused = [
    "source .venv/bin/activate && twine upload dist/*",
    "source off.env && git push origin main",
    "source path.env && git push origin main",
    'eval "$(brew shellenv)"; git checkout main && git push',
  ];
  expect(await refusedOf(refused, agent)).toEqual(refused);
});

test("a plain command that is refused for what came before it is told to take a line of its own", async () => {
  const { box } = await onFeatureBranch();
  const reason = await refusal(box, "nvm use && git push origin main");
  expect(reason).toMatch(/a change to PATH in the line may bypass.*Give it a line of its own/s);
  expect(await refusal(box, `${REAL_GIT} push origin main`)).not.toContain("a line of its own");
});

test("a push past the shim is refused after a command that may commit, since its commits cannot be searched", async () => {
  const { box, refusedOf } = await onFeatureBranch();
  const push = "GIT push origin feature/x";
  const refused = [`git add -A && git commit -m x && ${push}`, `git cherry-pick abc; ${push}`, `./save.sh && ${push}`];
  expect(await refusedOf(refused)).toEqual(refused);
  const silent = [
    push,
    `git status && ${push}`,
    `${push} && git commit -m x`,
    "git commit -m x && git push origin HEAD",
  ];
  expect(await refusedOf(silent)).toEqual([]);
  box.config({ default_action: "allow" });
  expect(await refusedOf(refused)).toEqual([]);
});
