import { expect, test } from "bun:test";
import { operationsOf } from "../../../src/recognise/operations";
import { realWorld } from "../../../src/recognise/real-world";
import { newSearch } from "../../../src/recognise/search";
import { commandsIn } from "../../../src/recognise/shell/line";
import { launchOf } from "../../../src/recognise/tools/tool-managers";
import { commandLine, rows } from "../../support/project";
import { Sandbox } from "../../support/sandbox";

const TASKS = `\ufeff[tasks]
short = "npm publish"
test = "tsc"
[tasks.upload]
alias = "u"
run = ["tsc", "twine upload {{arg(name='file')}}"]
[tasks."ship:all"]
depends = ["test", "ship:*", "upload dist"]
`;

test.each(
  rows({
    "npm-publish": [
      "mise exec -- npm publish",
      "mise x node@22 -- npm publish",
      "mise -C . -E production x -- sh -c 'npm publish'",
      "mise x node@22 -c 'tsc && npm publish'",
      "mise x -- npm run release",
      "mise x -- mise run short",
      "mise short",
      "mise tasks run test ::: short",
      "volta run npm publish",
      "volta run --node 22 --env A=1 npm run release",
      "volta run --option-of-tomorrow value npm publish",
      "asdf exec npm publish",
      "nvm exec npm publish",
      "nvm exec --silent lts/iron npm publish",
      "fnm exec --using=22 -- npm publish",
      "fnm --log-level quiet exec --using 22 npm publish",
      "direnv exec . npm publish",
      "corepack npm@10 publish",
    ],
    "twine-upload": [
      "mise run u",
      "mise r ship:all",
      "uvx twine upload",
      "uvx --from twine==6.1 twine upload",
      "uvx twine@latest upload",
      "uv tool run -p 3.12 'twine>=6' upload",
      "uv run twine upload",
      "uv --directory . run --with twine -- twine upload",
      "uv run -m twine upload",
      "uv run python -m twine upload",
      "uv run sh -c 'twine upload' -h --help",
      "pipx run twine upload",
      "poetry run twine upload",
      "pyenv exec twine upload",
      "conda run -n base twine upload",
    ],
    "cargo-publish": ["rustup run stable cargo publish"],
    "gem-push": ["bundle exec gem push shop.gem", "rbenv exec gem push shop.gem"],
    passes: [
      "mise x -- npm publish --dry-run",
      "mise x npm publish",
      "mise run test",
      "mise run --dry-run short",
      "mise tasks info short",
      "mise use npm publish",
      "volta install npm publish",
      "uv add twine upload",
      "uv run echo twine check",
      "uvx twine check",
      "nvm exec 22",
    ],
  }),
)("%s gets the pattern %p where the manager meets no shim", (line, pattern) => {
  const box = new Sandbox();
  box.write("work/mise.toml", TASKS);
  box.write("work/package.json", '{ "scripts": { "release": "npm publish" } }');
  const search = newSearch(
    realWorld(() => undefined),
    () => [],
  );
  const [command] = commandsIn({ line, args: [], cwd: box.work, env: box.env });
  expect(operationsOf(command, search).operations[0]?.pattern ?? null).toBe(pattern);
});

test.each([
  ["mise x node@22 -- npm test", 3],
  ["uv run --frozen --with twine twine check", 4],
  ["uv run -- pytest -k run", 2],
  ["fnm exec --using 22 npm test", 3],
  ["direnv exec . make", 2],
  ["uv run --option-of-tomorrow value pytest", undefined],
  ["uv run --script tool", undefined],
  ["uv run main.py", undefined],
  ["uv run python", undefined],
  ["uv run -", undefined],
  ["direnv exec missing.sh now", undefined],
  ["volta run npm test", undefined],
  ["uvx ruff", undefined],
])("another program may be put into %s at %p", (line, index) => {
  const [tool, ...args] = commandLine(line).command;
  const launch = launchOf({ tool, args, cwd: "/", env: {} });
  expect(launch.canWrap ? launch.programAt : undefined).toBe(index);
});
