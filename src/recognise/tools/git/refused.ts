/** Recognises a bare `git push` that git refuses before it contacts the remote, so that nobody is asked about it. */
import { askGit, type Config, isEnabled, value, values } from "./config";
import type { Context } from "./invocation";
import type { PushArguments } from "./push";
import { type Refs, shortName } from "./refs";
import { isMirror } from "./refspecs";
import { upstreamRemote } from "./remote";

const NOT_A_SYMBOLIC_REF = 1;

/** It says yes only where every supported version of git refuses. */
export function isRefusedByGit(
  push: PushArguments,
  remote: string,
  config: Config,
  refs: Refs,
  context: Context,
): boolean {
  const namesRefs = push.refspecs.length > 0 || push.all || push.tags || isMirror(push, remote, config);
  if (namesRefs || push.plumbing || values(config, `remote.${remote}.push`).length > 0) return false;
  const mode = value(config, "push.default") ?? "simple";
  if (mode === "nothing") return true;
  if (!["simple", "upstream", "tracking", "current"].includes(mode)) return false;
  if (!refs.current) return askGit(context, ["symbolic-ref", "--quiet", "HEAD"])?.status === NOT_A_SYMBOLIC_REF;

  const branch = shortName(refs.current.name);
  // Without an upstream, git before 2.37 takes `origin` for it and later git the only remote. Both must agree.
  const upstreams = [upstreamRemote(branch, config), value(config, `branch.${branch}.remote`) ?? "origin"];
  if (mode === "current" || upstreams.some((each) => each !== remote)) return false;
  const merge = value(config, `branch.${branch}.merge`);
  if (merge === undefined) return !isEnabled(config, "push.autosetupremote");
  return mode === "simple" && merge.startsWith("refs/") && merge !== refs.current.name;
}
