/** The vocabulary that every tool's grammar shares. */

export type Env = Readonly<Record<string, string | undefined>>;

/** One program about to be started. */
export interface Call {
  /** The program's bare name: `git`, never `/usr/bin/git`. */
  tool: string;
  args: readonly string[];
  cwd: string;
  env: Env;
  /**
   * Gives the start of its standard input, and says why if that is not all of it. It may wait for 2 seconds. Only the
   * command that came to a shim has it.
   */
  stdin?(): { text: string; problem?: string; isOpen?: boolean };
}

/** Where an operation lands: a git remote, or the repository that gh acts on. */
export interface Remote {
  name?: string;
  /** Every URL that is written to, after `insteadOf` and `pushurl`. Empty if unknown. */
  urls: readonly string[];
  /** Without `refs/heads/`. */
  defaultBranch?: string;
  /** The default branch as the remote itself has just named it, in full. */
  head?: string;
}

/** One ref of a push, resolved against the local repository. */
export interface RefUpdate {
  /** The local side as a person would name it: `main`, `v1`, `HEAD~2`. Absent for a deletion. */
  source?: string;
  /** The object that would be sent. Absent for a deletion. */
  commit?: string;
  /** A full ref name: `refs/heads/main`. */
  destination: string;
  /** What the remote has there now: null for nothing, absent if that is not known. */
  old?: string | null;
  force: boolean;
}

/** What a remote says that it has. */
export interface RemoteRefs {
  tips: ReadonlyMap<string, string>;
  head?: string;
}

export interface LostCommit {
  /** The ref that has it now. */
  ref: string;
  id: string;
  author: string;
  subject: string;
  yours: boolean;
  /** It is an annotated tag, and `author` is its tagger. */
  isTag?: boolean;
}

/** What is known about the harm of a push. */
export interface Findings {
  /** Where the old tips come from. `failed` and `off` are the last fetch, where a look at the remote was due. */
  source: "remote" | "last-fetch" | "failed" | "off";
  lost: readonly LostCommit[];
  /** False if more may be lost than is listed. */
  complete: boolean;
  /** It is certain to lose no work but the pusher's own. */
  safe: boolean;
  /** The file that keeps the old commits for `undo`, or why there is none. */
  kept?: { file: string } | { problem: string };
  gitDirectory?: string;
  /** The top of the working tree that the push comes from. */
  worktree?: string;
}

/** The pattern of a command that may be watched, where tollgate cannot tell. */
export const UNKNOWN_PATTERN = "unknown";

export const HARM_KINDS = ["lost-work", "secret", "large-file", "undone", "destroys", "unchecked"] as const;

/** A fact about one operation that makes tollgate ask, whatever was remembered. */
export interface Harm {
  kind: (typeof HARM_KINDS)[number];
  /** One line, which never holds the value of a secret. */
  text: string;
  /** Further lines that the question shows below it, such as the commits that would be lost. */
  details?: readonly string[];
}

/** The place that an operation changes. */
export interface Target {
  /** One short string such as `prod-eu` or `db.acme.test/shop`, or null if it cannot be told. */
  name: string | null;
  /** What sort of place it is, where the name alone does not say: `context`, `profile`. */
  kind?: string;
  /** Another name by which the command knows it, such as a `Host` of ssh's config. That can make it protected too. */
  alias?: string;
  /** The place is on this machine. */
  local?: boolean;
  /** The name is a tool's default, such as aws's `default`, so it may mean another place in another repository. */
  implicit?: boolean;
  /** What the question shows beside the name, such as `namespace shop`. */
  details?: string;
  /** The name looks like production, or the config protects it. The gate fills this in. */
  protected?: boolean;
}

/** What running a program has told about an operation. */
export interface Inspection {
  harms?: readonly Harm[];
  /** Lines for the question. */
  lines?: readonly string[];
  /** A hash of what was inspected. An approval is tied to it. */
  covers?: string;
}

/** What a watched command would do. */
export interface Operation {
  /** The most severe pattern that fits. */
  pattern: string;
  /** Milder patterns that fit too: a forced push that also deletes a ref lists `git-push-delete`. */
  also?: readonly string[];
  /** The directory that the command acts on (`git -C`, `npm --prefix`). */
  directory: string;
  /** Absent means the same as a target whose name is null. */
  target?: Target;
  harms?: readonly Harm[];
  /**
   * Looks for harm that only a program can show, such as the files of a tarball. A shim calls it before it decides.
   * The hook on a shell line never does, and `explain` only for a package, whose files it can list by reading.
   */
  inspect?(world: World): Inspection | Promise<Inspection>;
  remote?: Remote;
  /**
   * Every ref that may be written, as full names. A `*` stands for refs that cannot be listed for sure: `--all` gives
   * `refs/heads/*`, `--tags` gives `refs/tags/*`, and `refs/*` says that anything may be touched. Absent when the
   * operation has no destination ref.
   */
  destinations?: readonly string[];
  /** The main checkout of the repository that `directory` is in. The gate fills it in. */
  repository?: string;
  /** Why this is not ordinary feature work, such as "upstream is not your own remote". The preset does not free it. */
  unusual?: string;
  /** It applies only inside an agent, whatever its pattern says. */
  agentOnly?: boolean;
  /** A wider name for another of the same command's operations. Only a rule switches it on, never the preset. */
  onlyByRule?: boolean;
  /** What an approval is tied to beyond the command's words and target, such as a hash of the SQL in its files. */
  covers?: string;
  /** It takes what it sends from standard input, so nobody else can run it again. */
  needsInput?: boolean;
  /** Patterns that this command runs on its own behalf, which its approval therefore covers. */
  includes?: readonly string[];
  /** The command that does it, where that is started by the one which came to the gate. */
  by?: Pick<Call, "tool" | "args">;
  /** A step of a release, which is asked about as a whole before anything starts. */
  release?: boolean;
  /** What is acted on, for the preview: `acme/shop`, `shop@1.2.0`. */
  subject?: string;
  /** What it does, for the first line of the preview: `rerun workflow run 42`, `aws s3 sync`. */
  action?(): string | undefined;
  /** More for a person who is being asked. It may take a few seconds, and uses the network only if `online`. */
  describe?(world: World, online: boolean): { harms?: string[]; lines: string[] };
}

/** How to run git so that it sees the repository as the command does. */
export interface GitContext extends Pick<Call, "cwd" | "env"> {
  options: readonly string[];
}

/** An operation that git carries out from a local repository, so that its commits can be examined. */
export interface Push extends Operation {
  git: GitContext;
  /** The refs that are known by name, for the preview and for tying an approval to these very commits. */
  updates: readonly RefUpdate[];
  /** It is forced by `--force-with-lease` and by nothing else. */
  lease: boolean;
  /** Local data cannot tell which refs it changes, or what they hold now. */
  needsRemote: boolean;
  /**
   * The options that change what a push does beyond its `updates`, such as `--no-verify`. Present only if the two
   * together say all, so that any command line which comes to the same is the same request.
   */
  options?: readonly string[];
  /** Gives the refs that would really change, once the remote has said what it has. */
  against?(remote: RemoteRefs): Pick<Push, "destinations" | "updates">;
  findings?: Findings;
  /** Absent for the commands that push without running a `pre-push` hook, such as `git send-pack`. */
  command?: PushCommand;
  /** git will refuse it before it contacts the remote, so nobody needs to be asked. */
  isRefusedByGit?: boolean;
  isUndo?: boolean;
}

/** How to start a push so that git runs tollgate's hook and otherwise does what was typed. */
export interface PushCommand {
  /** git's arguments, if the typed ones would keep the hook from running. */
  args?: readonly string[];
  /** The `-c` options that `args` leaves out, as entries of GIT_CONFIG_PARAMETERS. */
  settings: readonly string[];
  /** Where git runs, after any `-C`. */
  cwd: string;
  /** `--no-verify` was given, so the repository's own `pre-push` hook must not run. */
  skipsHooks: boolean;
  /** For each URL of the remote, the spelling that git gives to the hook. */
  addresses: ReadonlyMap<string, string>;
}

export function isPush(operation: Operation): operation is Push {
  return "updates" in operation && operation.updates !== undefined;
}

/** Shell text that a tool is about to run: a shell alias or a package script. */
export interface Script {
  line: string;
  /** `$1` and up. */
  args: readonly string[];
  cwd: string;
  /** With the PATH that the tool gives the script. */
  env: Env;
  /** Programs that miss the shims whatever `env.PATH` says: the tool puts them before it. */
  unshimmed?: readonly string[];
}

/** The same thing done in many packages. Every script of a workspace may ask for it, so it is spelled out only once. */
export interface Batch extends Pick<Script, "args" | "env"> {
  /** Names the packages and what is done in them. */
  key: string;
  read(): Reading;
}

/** What a grammar makes of a call. `{}` is a command that passes silently. */
export interface Reading {
  operations?: readonly Operation[];
  /** Programs that the tool starts by a path of its own, past any shim: `npx vercel --prod`. */
  calls?: readonly Call[];
  scripts?: readonly Script[];
  batches?: readonly Batch[];
  /** Globs over the patterns of programs that carry this command, as ssh carries rsync. They are not judged again. */
  transports?: readonly string[];
  /** git only: the command can start the user's commands (hooks, `rebase -x`), so it needs the gated exec path. */
  startsCommands?: boolean;
  /** git only: the command is this alias, and it stands for a built-in that cannot push. */
  alias?: string;
}

/** The only way for a grammar to learn anything beyond the call. Every answer costs time, so ask only when needed. */
export interface World {
  /** The call will run on another machine, so none of its addresses leads to this one. */
  isServer?: boolean;
  /** Runs the real git in the call's directory and environment. Undefined if it did not start or did not end in time. */
  git(
    args: readonly string[],
    call: Pick<Call, "cwd" | "env"> & { input?: string | Uint8Array; wantsErrors?: boolean },
    timeoutMs?: number,
  ): { status: number; stdout: string; stderr?: string } | undefined;
  /** Runs the real gh without prompts, for a question only. Absent where nobody is asked. */
  gh?: World["git"];
  /** Where the real git is. */
  gitProgram(): string | undefined;
  /** A text file's content. Undefined if it does not exist; throws if it exists and cannot be read. */
  readFile(path: string): string | undefined;
  /** The names in a directory; none if it cannot be read. */
  list(directory: string): string[];
  /** The processes of this machine. Empty where they cannot be listed, as in some sandboxes. */
  processes(): readonly { pid: number; command: string }[];
  /** The ports and the paths of the sockets that a process listens on. */
  listeners(pid: number): readonly string[];
  /** Throws once the time for an inspection is up. Long work that asks nothing else of the world calls it as it goes. */
  checkTime?(): void;
  /** What grammars have made of files already. */
  memo: Map<string, unknown>;
}

export interface Pattern {
  id: string;
  /** What it covers, in a few words, for `status` and the manual. */
  summary: string;
  /** Off until a rule names it. */
  optional?: boolean;
  /** It applies only inside an agent, unless a trusted rule says otherwise. */
  agentOnly?: boolean;
  /** Command lines that get this pattern, as words separated by spaces. The manual prints them; a test checks them. */
  examples: readonly string[];
}
