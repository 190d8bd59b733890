import { configHome, withTilde } from "../../os/paths";
import type { Shell } from "./shell";

function quoted(text: string): string {
  return `'${text.replace(/['\\]/g, "\\$&")}'`;
}

export const fish: Shell = {
  name: "fish",
  startUpFiles: () => [`${configHome(process.env)}/fish/conf.d/tollgate.fish`],
  parseOnly: ["--no-config", "--no-execute"],
  load: (script) => `if test -r ${script}; source ${script}; end`,
  pathWord(path) {
    const short = withTilde(path);
    return short.startsWith("~/") ? `"$HOME"${quoted(short.slice(1))}` : quoted(path);
  },
  underRun: (agent) => `if status is-interactive; and not functions -q ${agent}
    function ${agent}
        if test -x $__tollgate_bin/tollgate
            $__tollgate_bin/tollgate run -- ${agent} $argv
        else
            command ${agent} $argv
        end
    end
end
`,
  script: (bin) => `set -g __tollgate_bin ${bin}
function __tollgate_path --on-variable PATH
    set -q PATH; or return
    set -l wanted $__tollgate_bin
    for directory in $PATH
        test "$directory" = "$__tollgate_bin"; or set -a wanted $directory
    end
    # Inside a git hook, tollgate's copy of git's exec path keeps the lead.
    if test "$wanted[2]" = "$GIT_EXEC_PATH"; and test -e "$GIT_EXEC_PATH/.real"
        set wanted[1 2] $wanted[2 1]
    end
    # With no scope named, a function's own PATH does not leak into the global one.
    test "$PATH" = (string join : -- $wanted); or set PATH $wanted
    # The function that mise defines starts mise by its path, so it is made to go by the shim.
    if set -q MISE_SHELL; and test -x $__tollgate_bin/mise; and functions -q mise; and not functions -q __tollgate_mise
        functions --copy mise __tollgate_mise
        function mise
            if contains -- "$argv[1]" deactivate hook-env sh shell
                __tollgate_mise $argv
            else
                command mise $argv
            end
        end
    end
end
__tollgate_path
`,
};
