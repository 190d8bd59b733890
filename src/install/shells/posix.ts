/** What bash and zsh share. dash reads `.profile` too, so this is plain sh. */
import { withTilde } from "../../os/paths";
import { shellWord } from "../../os/text";

/** By way of `$HOME`, so that dotfiles can be shared between machines. */
export function pathWord(path: string): string {
  const short = withTilde(path);
  return short.startsWith("~/") ? `"$HOME"${shellWord(short.slice(1))}` : shellWord(path);
}

/** bash hides the DEBUG trap from a file that is sourced, so the traps go in as its argument. */
export function load(script: string): string {
  return `if [ -r ${script} ]; then . ${script} "$(trap)"; fi`;
}

/** Defines `__tollgate_path`, which starts no process and keeps `$?`, and calls it. */
export function pathFunction(bin: string): string {
  return `__tollgate_bin=${bin}
__tollgate_path() {
  local code=$? bin="\${__tollgate_bin-}" rest=":\${PATH:+$PATH:}" lead=
  [ -n "$bin" ] || return "$code"
  while [ "\${rest#*":$bin:"}" != "$rest" ]; do rest="\${rest%%":$bin:"*}:\${rest#*":$bin:"}"; done
  # Inside a git hook, tollgate's copy of git's exec path keeps the lead.
  case $rest in ":\${GIT_EXEC_PATH-}:"*)
    if [ -e "\${GIT_EXEC_PATH-}/.real" ]; then lead="$GIT_EXEC_PATH:" rest="\${rest#":$GIT_EXEC_PATH"}"; fi
  esac
  [ "\${PATH-}" = "$lead$bin\${rest%:}" ] || export PATH="$lead$bin\${rest%:}"
  return "$code"
}
__tollgate_path || :`;
}

/** The `function` keyword keeps an alias of the same name from being expanded here. Plain sh has returned before this. */
export function underRun(agent: string): string {
  return `if [[ $- == *i* ]] && ! typeset -f ${agent} >/dev/null; then
  function ${agent} {
    if [ -x "$__tollgate_bin/tollgate" ]; then "$__tollgate_bin/tollgate" run -- ${agent} "$@"; else command ${agent} "$@"; fi
  }
fi
`;
}
