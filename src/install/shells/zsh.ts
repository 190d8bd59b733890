import { readText } from "../../os/files";
import { isAbsolute, userHome } from "../../os/paths";
import { capture } from "../../os/spawn";
import { load, pathFunction, pathWord, underRun } from "./posix";
import type { Shell } from "./shell";

const ZSH_TIMEOUT_MS = 3000;

const HOOKS = `
# Whoever adds a hook behind ours may change PATH in it, so ours goes behind that again.
__tollgate_hook() {
  emulate -L zsh
  __tollgate_path
  typeset -ga precmd_functions preexec_functions chpwd_functions
  precmd_functions=(\${precmd_functions:#__tollgate_hook} __tollgate_hook)
  preexec_functions=(\${preexec_functions:#__tollgate_hook} __tollgate_hook)
  chpwd_functions=(\${chpwd_functions:#__tollgate_hook} __tollgate_hook)
}

if [[ -o interactive && -z \${ZSH_EXECUTION_STRING-} ]]; then
  __tollgate_hook
elif [[ \${1-} != *DEBUG* ]]; then
  # No prompt comes: act once more, when the start-up files are over.
  trap '[[ $ZSH_EVAL_CONTEXT == *file* ]] || { __tollgate_path || :; trap - DEBUG; }' DEBUG
fi`;

/** ZDOTDIR is often set by a `.zshenv`, and need not be exported, so only zsh knows it. */
function dotDirectory(program: string): string {
  const answer = capture([program, "-c", `printf '\\0%s' "\${ZDOTDIR-}"`], { env: process.env }, ZSH_TIMEOUT_MS);
  const directory = answer?.stdout.split("\0")[1] ?? process.env.ZDOTDIR ?? "";
  return isAbsolute(directory) ? directory : userHome();
}

export const zsh: Shell = {
  name: "zsh",
  startUpFiles(program) {
    const directory = dotDirectory(program);
    // If this one sets ZDOTDIR, a new terminal reads it and not the one there.
    const first = `${userHome()}/.zshenv`;
    return [...(readText(first)?.includes("ZDOTDIR") ? [first] : []), `${directory}/.zshenv`, `${directory}/.zshrc`];
  },
  // `zsh -n` expands words, and fails on some that are sound.
  parseOnly: ["-fc", 'functions[parsed]="$(<$1)"; (($+functions[parsed]))', "zsh"],
  load,
  pathWord,
  underRun,
  script: (bin) => `${pathFunction(bin)}\n${HOOKS}\n`,
};
