/** A request that outlives its command can outlive its commits too. */
import type { Request } from "../ask/requests";
import { isPresent } from "../os/quick-files";
import type { World } from "../recognise/vocabulary";

/** Enough to tell a rewritten history by, and few enough for a command line. */
const MOST_COMMITS = 500;
/** A commit that is named by its id or from the reflog may be on no branch by intent. */
const NAMES_A_COMMIT = /^\+?[0-9a-f]{4,}[:^~]|@\{/;

/** Whether its directory is gone, or a commit that it would send is on no ref any more, as after an amend or a reset. */
export function isStale({ binary, args, cwd, operations = [] }: Request, world: World): boolean {
  if (!isPresent(cwd)) return true;
  if (binary === "tollgate" || args.some((arg) => NAMES_A_COMMIT.test(arg))) return false;
  return operations.some(({ refs = [], repository = cwd }) => {
    const commits = refs.flatMap((ref) => ref.new ?? []).slice(0, MOST_COMMITS);
    if (commits.length === 0) return false;
    if (!isPresent(repository)) return true;
    const place = { cwd: repository, env: { ...process.env, GIT_DIR: undefined } };

    const stray = world.git(["rev-list", "-n1", ...commits, "--not", "--all"], place);
    if (stray === undefined || stray.status === 0) return Boolean(stray?.stdout);
    // Either a commit was pruned, or this is no repository that git can read.
    return world.git(["rev-list", "-n1", "--all"], place)?.status === 0;
  });
}
