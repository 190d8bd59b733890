/** The last release: its binary, and a home that it wrote. */
import { chmodSync, existsSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { Sandbox } from "./sandbox";

export const RELEASE = "939272f";
const CHECKOUT = resolve(import.meta.dir, "../..");
const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "tollgate-ci");
const RELEASED_BINARY = join(CACHE, `tollgate-${RELEASE}`);

export const HAS_RELEASE = Bun.spawnSync(["git", "cat-file", "-e", `${RELEASE}^{commit}`], { cwd: CHECKOUT }).success;

/** The release's own scripts install its pinned libraries, unless the checkout has the very same. */
const BUILD = `
  mkdir -p "$1"
  source=$(mktemp -d "$1/source.XXXXXX")
  trap 'rm -rf "$source"' EXIT
  git archive ${RELEASE} | tar -xC "$source"
  if cmp -s "$source/package-lock.json" node_modules/.installed-lock; then ln -s "$PWD/node_modules" "$source/"; fi
  "$source/scripts/build"
  mv "$source/dist/tollgate" "$2"`;

/** Built from the history on first use, and kept outside the checkout. */
export async function releasedBinary() {
  if (!existsSync(RELEASED_BINARY))
    await Bun.$`bash -ec ${BUILD} build ${CACHE} ${RELEASED_BINARY}`.cwd(CHECKOUT).quiet();
  return RELEASED_BINARY;
}

const sha256 = (text: string) => new Bun.CryptoHasher("sha256").update(text).digest("hex");
const hash = (...parts: unknown[]) => sha256(JSON.stringify(parts));

/** What stands in the fixture for a path, or for a hash of one. The hashes are the release's: never follow src/ here. */
function placeholders(root: string, head: string): Record<string, string> {
  const work = `${root}/work`;
  const request = (name: string, refspec: string, pattern: string, ref: string, updates: unknown[]) => {
    const command = hash("git", ["push", "origin", refspec], work);
    const key = hash(command, [[pattern, work, `${head}\n`, null, [[`${root}/remote.git`], [ref], updates]]]);
    return { [`${name} command`]: command, [`${name} key`]: key };
  };
  return {
    home: root,
    "site hash": sha256(`${root}/site`),
    ...request("approved", "main", "git-push", "refs/heads/main", [["refs/heads/main", head, false]]),
    ...request("pending", ":topic", "git-push-delete", "refs/heads/topic", [["refs/heads/topic", null, false]]),
  };
}

/**
 * released-home.json holds the files that the release's binary left in a sandbox on Linux, after:
 *
 *   tollgate install --shell --preset branches --agents claude,codex,gemini,cursor
 *   tollgate trust                                        in ~/site, which has a .tollgate-off
 *   git push -f origin main                               answered with n
 *   TOLLGATE_SESSION=granted git push origin main~:main   answered with a
 *   TOLLGATE_SESSION=paused tollgate pause
 *   git push origin main:topic                            allowed by the preset
 *   git push origin main                                  unanswered, then approved with `tollgate approve`
 *   git push origin :topic                                unanswered
 *
 * Paths and their hashes were then replaced with `{{placeholders}}`, and the times of requests with `{{now}}`, since
 * those expire. A line of text stands for the binary, and the links in ~/.tollgate/git are left out. Never edit it.
 */
export function releasedHome() {
  const box = new Sandbox().withRepository();
  box.git("push", "-q", "origin", "main:topic");
  const values = { ...placeholders(box.root, box.git("rev-parse", "HEAD")), now: new Date().toISOString() };
  const fixture = readFileSync(join(import.meta.dir, "released-home.json"), "utf8");
  const { files, links } = JSON.parse(fixture.replace(/\{\{([a-z ]+)\}\}/g, (_, name) => values[name]));
  mkdirSync(box.home, { mode: 0o700 });
  for (const [path, text] of Object.entries<string>(files)) chmodSync(box.write(path, text), 0o600);
  for (const [path, target] of Object.entries<string>(links)) symlinkSync(target, join(box.root, path));
  return box;
}
