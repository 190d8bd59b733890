/** Homes that earlier releases really wrote. What users have stored must open in every later release. */
import { chmodSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { Sandbox } from "./sandbox";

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
 * released-home.json holds the files that version 0.1.0 (939272f) left in a sandbox on Linux, after:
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
  return restore(box, "released-home.json", placeholders(box.root, box.git("rev-parse", "HEAD")));
}

/**
 * released-home-0.2.0.json holds the files that version 0.2.0 (f3d845e) left in a sandbox on Linux, after:
 *
 *   tollgate install --preset recommended
 *   git push --force-with-lease origin vat                 allowed by the preset; it overwrote "Add the rates"
 *   tollgate trust                                         in ~/site, which has a watchlist and a rule
 *   TOLLGATE_SESSION=branch git push origin main:develop   approved with --branch, and issued again
 *   TOLLGATE_SESSION=granted git push origin main:staging  approved with --session, and issued again
 *   TOLLGATE_SESSION=paused tollgate pause
 *   git push origin vat:main                               unanswered, then approved
 *   git push origin :staging                               unanswered
 *
 * It has the same placeholders, and leaves out the shims and the schema. Never edit it. The repositories are made again
 * with the same commit ids, except for the overwritten commit, which only the undo store has.
 */
export async function homeOfVersion020() {
  const box = new Sandbox();
  const date = "2026-01-01T00:00:00Z";
  const script = `set -e
    git init -q --bare -b main ~/remote.git; git init -q -b main; git remote add origin ~/remote.git
    git commit --allow-empty -qm "Start the shop"; git push -qu origin main main:develop main:staging
    git checkout -qb vat; git commit --allow-empty -qm "Start over"; git push -qu origin vat`;
  const { code, err } = await box.sh(script, { env: { GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date } });
  if (code !== 0) throw new Error(err);
  return restore(box, "released-home-0.2.0.json", { home: box.root, "site hash": sha256(`${box.root}/site`) });
}

function restore(box: Sandbox, name: string, known: Record<string, string>) {
  const values = { ...known, now: new Date().toISOString() };
  const fixture = readFileSync(join(import.meta.dir, name), "utf8");
  const { files, base64 = {}, links = {} } = JSON.parse(fixture.replace(/\{\{([a-z ]+)\}\}/g, (_, key) => values[key]));
  mkdirSync(box.home, { mode: 0o700 });
  for (const [path, text] of Object.entries<string>(files)) chmodSync(box.write(path, text), 0o600);
  for (const [path, text] of Object.entries<string>(base64)) box.write(path, Buffer.from(text, "base64"));
  for (const [path, target] of Object.entries<string>(links)) symlinkSync(target, join(box.root, path));
  return box;
}
