/** A request that outlives its command can outlive its commits too. */
import type { Request } from "../ask/requests";
import { isPresent } from "../os/quick-files";
import type { World } from "../recognise/vocabulary";
import { gitIn, linesOf, rangeOf } from "../remote/git";

/** So many of a request's commits are enough to tell that its history was rewritten. */
const MOST_COMMITS = 500;
/** A commit that is named by its id or from the reflog may be on no branch by intent. */
const NAMES_A_COMMIT = /^\+?[0-9a-f]{4,}[:^~]|@\{/;

interface Sent {
  request: Request;
  repository: string;
  id: string;
}

function objectsSentBy(request: Request): Sent[] {
  const { binary, args, cwd, operations = [] } = request;
  if (binary === "tollgate" || args.some((arg) => NAMES_A_COMMIT.test(arg))) return [];
  return operations.flatMap(({ refs = [], repository = cwd }) =>
    refs.slice(0, MOST_COMMITS).flatMap((ref) => (ref.new ? [{ request, repository, id: ref.new }] : [])),
  );
}

/** Those of `ids` that were pruned or are on no ref any more. None where git cannot tell. */
function abandonedAmong(ids: readonly string[], repository: string, world: World): Set<string> {
  if (!isPresent(repository)) return new Set(ids);
  const git = gitIn({ options: [], cwd: repository, env: { ...process.env, GIT_DIR: undefined } }, world);
  const peeled = linesOf(git(["cat-file", "--batch-check=%(objectname)"], ids.map((id) => `${id}^{}\n`).join("")));
  const existing = peeled.filter((line) => !line.endsWith(" missing"));
  const stray = new Set(linesOf(git(["rev-list", "--stdin", "--not", "--all"], rangeOf(existing, []))));
  return new Set(ids.filter((_, index) => peeled[index]?.endsWith(" missing") || stray.has(peeled[index] ?? "")));
}

/**
 * The requests whose directory is gone, or that would send a commit which was since amended or reset away. It asks git
 * twice for each repository, however many requests there are.
 */
export function staleAmong(requests: readonly Request[], world: World): Set<Request> {
  const stale = new Set(requests.filter(({ cwd }) => !isPresent(cwd)));
  const sent = requests.filter((request) => !stale.has(request)).flatMap(objectsSentBy);
  for (const [repository, all] of Map.groupBy(sent, (each) => each.repository)) {
    const abandoned = abandonedAmong([...new Set(all.map(({ id }) => id))], repository, world);
    for (const { request, id } of all) if (abandoned.has(id)) stale.add(request);
  }
  return stale;
}
