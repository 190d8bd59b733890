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

/** `mise activate` defines a function that starts mise by its path. This puts a line in front that goes by the shim. */
const MISE_FUNCTION = `__tollgate_mise() {
  [ -n "\${MISE_SHELL-}" ] && [ -x "$__tollgate_bin/mise" ] && typeset -f mise >/dev/null 2>&1 || return 0
  local text by_shim='command mise "$@"'
  text=$(typeset -f mise)
  case $text in *"$by_shim"*) return 0 ;; esac
  eval "function mise {
    case \\\${1-} in deactivate | hook-* | sh | shell) ;; *) $by_shim; return ;; esac
    \${text#*\\{}"
}`;

/** Defines `__tollgate_path`, which keeps `$?` and starts no program, and calls it. */
export function pathFunction(bin: string): string {
  return `__tollgate_bin=${bin}
${MISE_FUNCTION}
__tollgate_path() {
  local code=$? bin="\${__tollgate_bin-}" rest=":\${PATH:+$PATH:}" lead=
  [ -n "$bin" ] || return "$code"
  while [ "\${rest#*":$bin:"}" != "$rest" ]; do rest="\${rest%%":$bin:"*}:\${rest#*":$bin:"}"; done
  # Inside a git hook, tollgate's copy of git's exec path keeps the lead.
  case $rest in ":\${GIT_EXEC_PATH-}:"*)
    if [ -e "\${GIT_EXEC_PATH-}/.real" ]; then lead="$GIT_EXEC_PATH:" rest="\${rest#":$GIT_EXEC_PATH"}"; fi
  esac
  [ "\${PATH-}" = "$lead$bin\${rest%:}" ] || export PATH="$lead$bin\${rest%:}"
  __tollgate_mise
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
