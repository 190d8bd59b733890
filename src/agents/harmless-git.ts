/**
 * A hook runs outside the agent's sandbox and before its permission check. So the git that it starts must run no program,
 * write no file and reach no remote, whatever the line, its variables or the repository's config say.
 */
import { parseInvocation } from "../recognise/tools/git/invocation";
import { among } from "../recognise/tools/options";
import type { Env, World } from "../recognise/vocabulary";

/** None of these commands runs a filter on the working tree. Any other gets no answer. */
const READING = `cat-file check-mailmap config diff-tree for-each-ref grep hash-object log ls-tree merge-base patch-id reflog
  remote rev-list rev-parse show-ref symbolic-ref var version`;
const DIFFING = "diff-tree log";

/** Of the line's variables, git gets only those that select a repository or its settings, never one like LD_PRELOAD. */
const PASSED_VARIABLES = /^GIT_(DIR|WORK_TREE|COMMON_DIR|NAMESPACE|CONFIG_\w+)$/;

/** An empty list of protocols keeps a partial clone from fetching an object that it lacks. */
const VARIABLES: Env = { GIT_TRACE2: "0", GIT_TRACE2_EVENT: "0", GIT_TRACE2_PERF: "0", GIT_ALLOW_PROTOCOL: "" };

/** These come after the line's own `-c` options, so they win over those and over every file. */
const SETTINGS: readonly string[] = [
  "core.fsmonitor=",
  "core.hooksPath=/dev/null",
  "core.alternateRefsCommand=true",
  "log.showSignature=false",
  "format.pretty=medium",
];

function harmlessArguments(words: readonly string[]): readonly string[] | undefined {
  const invocation = parseInvocation(words);
  // An option such as `--list-cmds` only prints.
  if (!invocation) return words.includes("--help") ? undefined : words;
  const { options, command, args } = invocation;
  if (!among(command, READING)) return undefined;
  return [
    // `--exec-path` would choose the `git` that git itself starts.
    ...options.filter(({ name }) => name !== "--exec-path").flatMap((option) => option.words),
    ...SETTINGS.flatMap((setting) => ["-c", setting]),
    command,
    ...(among(command, DIFFING) ? ["--no-ext-diff", "--no-textconv"] : []),
    ...args,
  ];
}

export function withHarmlessGit(machine: World): World {
  return {
    ...machine,
    git(words, { cwd, env, input }, timeoutMs) {
      const args = harmlessArguments(words);
      const passed = Object.fromEntries(Object.entries(env).filter(([name]) => PASSED_VARIABLES.test(name)));
      return args && machine.git(args, { cwd, input, env: { ...process.env, ...passed, ...VARIABLES } }, timeoutMs);
    },
  };
}
