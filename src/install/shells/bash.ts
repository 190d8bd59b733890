import { userHome } from "../../os/paths";
import { isPresent } from "../../os/quick-files";
import { load, pathFunction, pathWord, underRun } from "./posix";
import type { Shell } from "./shell";

const HOOKS = `[ -n "\${BASH_VERSION-}" ] || return 0

# Whoever adds a hook behind ours may change PATH in it, so ours goes behind that again.
__tollgate_prompt() {
  local code=$?
  __tollgate_path || :
  if [[ \${PROMPT_COMMAND[*]-} != *__tollgate_prompt ]]; then
    if ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 501)); then
      # In an element of its own it outlives a later PROMPT_COMMAND=...
      PROMPT_COMMAND[0]=\${PROMPT_COMMAND-}
      PROMPT_COMMAND+=(__tollgate_prompt)
    else
      PROMPT_COMMAND=\${PROMPT_COMMAND-}$'\\n'__tollgate_prompt
    fi
  fi
  # mise makes cd call these.
  [[ \${chpwd_functions[*]-__tollgate_path} == *__tollgate_path ]] || chpwd_functions+=(__tollgate_path)
  return "$code"
}

if [[ -z \${BASH_EXECUTION_STRING-} ]]; then
  if [[ $- == *i* ]]; then __tollgate_prompt || :; fi
elif [[ \${1-} != *DEBUG* ]]; then
  # With -c no prompt comes: act once more, when the start-up files are over.
  trap '[[ -n \${BASH_SOURCE-} ]] || { __tollgate_path || :; trap - DEBUG; }' DEBUG
fi`;

export const bash: Shell = {
  name: "bash",
  startUpFiles() {
    // A login shell reads only the first of these, so a new one must not hide another.
    const profiles = [".bash_profile", ".bash_login"].map((name) => `${userHome()}/${name}`);
    return [`${userHome()}/.bashrc`, profiles.find(isPresent) ?? `${userHome()}/.profile`];
  },
  parseOnly: ["-O", "extglob", "-n"],
  load,
  pathWord,
  underRun,
  script: (bin) => `${pathFunction(bin)}\n${HOOKS}\n`,
};
