/** Generates git command lines, with the config and the branch that each is run under. */

const FLAGS = `-f --force --forc --no-force -uf -qf -fn -vd -d --delete --del --no-delete -n --dry-run --dr --no-dry-run
  --no-dr --force-with-lease --force-w --force-with-lease=main --force-with-lease=side:origin/side --no-force-with-lease
  --force-with-lease=moved:origin/main --force-if-includes --mirror --mi --no-mirror --all --branches --no-all --tags --ta
  --prune --pru --no-prune --follow-tags --no-follow-tags -u -q -v -4 --atomic --no-verify --verify --thin --porcelain
  --signed=no -o,--dry-run -o,-n -on -of -fo,-h -uo,--help --push-option,--dry-run --pu,-n --push-option=-f
  --no-push-option --repo,fork --repo=origin --repo,--dry-run --no-repo --exec,git-receive-pack --recurse-submodules,no
  --receive,git-receive-pack -h -- --end-of-options`;
const SEND_PACK_FLAGS = "-f --force --mirror --all -n --dry-run --no-dry-run --stdin --remote,--dry-run --thin -v --mi";
const SOURCES = `main side feature/x fresh v1 v2 moved HEAD @ HEAD~1 main^0 heads/side refs/heads/main tags/v2 link
  origin/main notes/commits ${"0".repeat(40)}`;
const DESTINATIONS = `main side old new feature/x moved theirs heads/main heads/new tags/moved notes/commits refs/heads/side
  refs/heads/new refs/tags/moved refs/tags/new refs/for/main`;
const WHOLE_REFSPECS = `: +: refs/heads/* +refs/heads/*:refs/heads/* refs/heads/*:refs/heads/copy/* refs/tags/*:refs/tags/*
  refs/heads/feature/*:refs/heads/* +refs/*:refs/* *:* refs/heads/s*e:refs/heads/s*e ^refs/heads/side
  refs/heads/feature/x:refs/heads/main +refs/heads/side:refs/heads/side +HEAD HEAD:refs/heads/main :refs/heads/old`;
const REPOSITORIES = "origin origin origin origin origin fork fork ../origin.git short:fork.git both";
const GLOBAL_OPTIONS = `-C,. -C,sub -C,..,-C,work -C, --no-pager -P -p -c,color.ui=never --git-dir,.git --git-dir=.git
  --work-tree,. --no-replace-objects --literal-pathspecs --no-optional-locks --config-env,push.default=MODE`;
const SETTINGS = `push.default=current push.default=upstream push.default=upstream push.default=tracking
  push.default=matching push.default=nothing push.followTags=true push.autoSetupRemote=true remote.pushDefault=fork
  branch.main.pushRemote=fork branch.side.remote=fork branch.feature/x.merge=refs/heads/side remote.origin.mirror=yes
  remote.origin.mirror=0 remote.fork.mirror=1 remote.origin.pushurl=../fork.git remote.origin.url=short:fork.git
  url.../fork.git.pushInsteadOf=../origin.git url.../fork.insteadOf=../origin`;

export function generate(seed: string) {
  let draws = 0;
  const below = (limit: number) => Number(Bun.hash.wyhash(`${seed}:${draws++}`) % BigInt(limit));
  const oneIn = (odds: number) => below(odds) === 0;
  const from = <T>(items: T[]) => items[below(items.length)];
  const pick = (list: string) => from(list.split(/\s+/));
  const upTo = <T>(most: number, make: () => T) => Array.from({ length: below(most + 1) }, make);
  const words = (list: string) => pick(list).split(",");

  function refspec() {
    const plus = oneIn(5) ? "+" : "";
    return from([
      () => [plus + pick(SOURCES)],
      () => [plus + pick(SOURCES)],
      () => [`${plus}${pick(SOURCES)}:${pick(DESTINATIONS)}`],
      () => [`${plus}${pick(SOURCES)}:${pick(DESTINATIONS)}`],
      () => [`:${pick(DESTINATIONS)}`],
      () => [pick(WHOLE_REFSPECS)],
      () => (oneIn(2) ? ["tag", pick("v1 v2 moved")] : [pick(DESTINATIONS)]),
    ])();
  }

  function mixed(operands: string[], flags: string) {
    const parts = operands.map((operand) => [operand]);
    for (const flag of upTo(3, () => words(flags))) parts.splice(below(parts.length + 1), 0, flag);
    return parts.flat();
  }

  function command() {
    if (oneIn(12)) return ["send-pack", ...mixed(["../origin.git", ...upTo(2, refspec).flat()], SEND_PACK_FLAGS)];
    if (oneIn(60)) {
      const operands = ["push", pick(REPOSITORIES), pick("new +main side:new +HEAD:old")];
      const flags = words("-P,sub --prefix=sub -qPsub --pre,sub --annotate,-h,-P,sub");
      return ["subtree", ...operands.toSpliced(below(4), 0, ...flags)];
    }
    return ["push", ...mixed(oneIn(4) ? [] : [pick(REPOSITORIES), ...upTo(2, refspec).flat()], FLAGS)];
  }

  const settings = upTo(2, () => pick(SETTINGS));
  if (oneIn(4)) settings.push(...upTo(2, () => `remote.origin.push=${pick(WHOLE_REFSPECS)}`));

  let args = command();
  for (const name of ["ship", "deliver"].slice(0, from([0, 0, 0, 1, 1, 2]))) {
    const taken = 1 + below(args.length);
    const text = args.slice(0, taken).map((word) => from([word, `'${word}'`, `"${word}"`, `\\${word}`]));
    if (oneIn(5)) text.unshift("-c", pick(SETTINGS));
    settings.push(`alias.${from([name, name, name, name.toUpperCase(), `${name}.command`])}=${text.join(" ")}`);
    args = [oneIn(5) ? name.toUpperCase() : name, ...args.slice(taken)];
  }
  if (oneIn(8)) {
    settings.push(`help.autocorrect=${pick("immediate immediate -1 1 true 0 never")}`);
    const letters = [...args[0]];
    const at = below(letters.length);
    letters.splice(at, below(3), ...upTo(2, () => from([...args[0], "x"])));
    args[0] = letters.join("");
  }

  const sources = ["file", "include", "option", "environment"] as const;
  return {
    options: upTo(1, () => words(GLOBAL_OPTIONS)).flat(),
    args,
    settings: settings.map((setting) => ({ setting, source: from([...sources]) })),
    branch: pick("main main side feature/x fresh detached"),
  };
}
