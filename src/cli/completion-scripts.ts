/** Each hands the words up to the cursor to `tollgate complete`, and offers files where that has no answer. */
export const SCRIPTS: Readonly<Record<string, string>> = {
  bash: `_tollgate() {
  local line=\${COMP_LINE:0:COMP_POINT} words word description
  read -ra words <<<"$line"
  [[ $line == *[[:space:]] ]] && words+=("")
  # bash replaces only what follows the last = or : of a word.
  local kept=\${words[\${#words[@]} - 1]%"$2"}
  COMPREPLY=()
  while IFS=$'\\t' read -r word description; do
    [[ -z $word ]] || COMPREPLY+=("\${word#"$kept"}")
  done <<<"$(command tollgate complete "\${words[@]:1}" 2>/dev/null)"
}
complete -o default -F _tollgate tollgate
`,
  zsh: `#compdef tollgate
_tollgate() {
  local -a offers=(\${(f)"$(command tollgate complete "\${(@Q)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null)"})
  offers=(\${\${offers//:/\\\\:}/$'\\t'/:})
  if (($#offers)); then _describe tollgate offers; else _files; fi
}
if [[ $funcstack[1] == _tollgate ]]; then _tollgate; else compdef _tollgate tollgate; fi
`,
  fish: `function __tollgate_complete
    set -l words (commandline -opc)
    set -l current (commandline -ct)
    command tollgate complete $words[2..] "$current" 2>/dev/null | string match -e ''
    or __fish_complete_path "$current"
end
complete -c tollgate -f -a '(__tollgate_complete)'
`,
};
