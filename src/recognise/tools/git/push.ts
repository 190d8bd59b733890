import { cut } from "../words";
import type { Invocation } from "./invocation";
import { type OptionTable, type Parsed, parseOptions } from "./options";

/** What the command line alone says about a push. */
export interface PushArguments {
  /** A remote, a group of remotes or a URL. */
  repository?: string;
  refspecs: readonly string[];
  all?: boolean;
  mirror?: boolean;
  tags?: boolean;
  prune?: boolean;
  force?: boolean;
  /** `pinned` may name the commit that it expects; `tracking` expects the remote-tracking branch. */
  lease?: "pinned" | "tracking";
  /** Undefined leaves it to the config. */
  followTags?: boolean;
  /** Takes a URL and its refspecs as they are: no remote's settings apply. */
  plumbing?: boolean;
  /** The options that change the outcome without changing which refs are written. */
  options?: readonly string[];
  /** `--no-verify` is in force. Undefined for the commands that never run a hook themselves. */
  skipsHooks?: boolean;
  /** The command starts a `git push` of its own, as `git subtree push` does. */
  wrapper?: boolean;
}

const PUSH: OptionTable = {
  long: `all atomic branches delete dry-run exec= follow-tags force force-if-includes force-with-lease ipv4 ipv6 mirror
    porcelain progress prune push-option= quiet receive-pack= recurse-submodules= repo= set-upstream signed tags thin
    verbose verify`,
  short: { d: "delete", f: "force", n: "dry-run", o: "push-option" },
};

const SEND_PACK: OptionTable = {
  long: `all atomic dry-run exec= force force-if-includes force-with-lease helper-status mirror progress push-option=
    quiet receive-pack= remote= signed stateless-rpc stdin thin verbose`,
  short: { f: "force", n: "dry-run" },
};

const SUBTREE: OptionTable = {
  long: "annotate= branch= debug gpg-sign? ignore-joins message= onto= prefix= quiet rejoin squash",
  short: { b: "branch", m: "message", P: "prefix", S: "gpg-sign" },
};

/** Undefined if the command pushes nothing. */
export function parsePush({ command, args }: Invocation): PushArguments | undefined {
  if (command === "push") return push(args);
  if (command === "send-pack") return sendPack(args);
  if (command === "http-push") return httpPush(args);
  if (command === "subtree") return subtree(args);
  return undefined;
}

function push(args: readonly string[]): PushArguments | undefined {
  const parsed = parseOptions(args, PUSH);
  if (!parsed || parsed.options.get("dry-run")) return undefined;
  const { options, operands } = parsed;
  const [repository = options.get("repo"), ...words] = operands;
  const refspecs: string[] = [];
  for (let index = 0; index < words.length; index++) {
    const refspec = words[index] === "tag" ? `refs/tags/${words[++index] ?? ""}` : (words[index] as string);
    refspecs.push(options.get("delete") ? `:${refspec}` : refspec);
  }
  return {
    ...sharedFlags(parsed),
    repository: typeof repository === "string" ? repository : undefined,
    refspecs,
    tags: !!options.get("tags"),
    skipsHooks: options.get("verify") === false,
    options: parsed.given.flatMap(outcomeOption),
    prune: !!options.get("prune") || (!!options.get("delete") && refspecs.length === 0),
    followTags: options.has("follow-tags") ? !!options.get("follow-tags") : undefined,
  };
}

function outcomeOption([name, value]: Parsed["given"][number]): string[] {
  if (typeof value === "string") return name === "repo" ? [] : [`--${name}=${value}`];
  const matters = ["verify", "atomic", "signed", "recurse-submodules", "force-if-includes"].includes(name);
  return matters ? [value ? `--${name}` : `--no-${name}`] : [];
}

function sharedFlags({ options }: Parsed): Partial<PushArguments> {
  const lease = options.get("force-with-lease");
  return {
    all: !!(options.get("all") || options.get("branches")),
    mirror: !!options.get("mirror"),
    force: !!options.get("force"),
    lease: lease === true ? "tracking" : typeof lease === "string" ? "pinned" : undefined,
  };
}

function sendPack(args: readonly string[]): PushArguments | undefined {
  const parsed = parseOptions(args, SEND_PACK);
  // With --stateless-rpc it talks only to its own stdio: that is how git-remote-https carries out a push.
  if (!parsed || parsed.options.get("dry-run") || parsed.options.get("stateless-rpc")) return undefined;
  const [repository, ...refspecs] = parsed.operands;
  if (repository === undefined) return undefined;
  // Refspecs on stdin can do whatever a mirror does.
  return {
    ...sharedFlags(parsed),
    ...(parsed.options.get("stdin") && { mirror: true }),
    repository,
    refspecs,
    plumbing: true,
  };
}

/** http-push knows its options only in full, and only before the first refspec. */
function httpPush(args: readonly string[]): PushArguments | undefined {
  const isOption = (word: string) => /^(-[dDh]|--(all|force|dry-run|helper-status|verbose))$/.test(word);
  const url = args.findIndex((word) => !isOption(word));
  const first = args.findIndex((word, index) => index > url && !isOption(word));
  const flags = first < 0 ? args : args.slice(0, first);
  if (url < 0 || flags.includes("-h") || flags.includes("--dry-run")) return undefined;
  const common = { repository: args[url], plumbing: true, force: flags.includes("--force") };
  // Its deletion takes any ref whose name ends in the word.
  if (flags.includes("-d") || flags.includes("-D")) return { ...common, refspecs: [`:refs/*${args.at(-1)}`] };
  return { ...common, refspecs: args.slice(flags.length), all: flags.includes("--all") };
}

function subtree(args: readonly string[]): PushArguments | undefined {
  const [action, repository, refspec] = parseOptions(args, SUBTREE)?.operands ?? [];
  if (action !== "push" || refspec === undefined) return undefined;
  // subtree drops a leading plus: it never forces.
  const [left, right] = cut(refspec.replace(/^\+/, ""), ":");
  const source = right === undefined ? "HEAD" : left || "HEAD";
  return { repository, refspecs: [`${source}:refs/heads/${right ?? left}`], wrapper: true };
}
