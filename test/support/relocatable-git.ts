import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { REAL_GIT, type Sandbox, SYSTEM_PATH } from "./sandbox";

/**
 * A git that, like Apple's, finds its prefix from the path it was started by, without resolving links, and has its
 * system config there. `git find <files>` prints files of that prefix. `env` puts it behind the shims.
 */
export function relocatableGit(box: Sandbox, place = "libexec/git-core") {
  const prefix = join(box.root, "Developer Tools/usr");
  const execPath = join(prefix, place);
  box.write(join(prefix, "share/git-core/gitconfig"), "[credential]\n\thelper = keychain\n");
  const program = box.script(
    join(prefix, "bin/git"),
    `case \${0%/*} in
      */${place}) prefix=\${0%/${place}/*} ;;
      */bin) prefix=\${0%/bin/*} ;;
      *) prefix=/nowhere ;;
    esac
    [[ \${0##*/} = git-* ]] && set -- "\${0##*/git-}" "$@"
    [ "$1" = find ] && { cd "$prefix" && exec cat "\${@:2}"; exit 1; }
    unset GIT_CONFIG_NOSYSTEM
    export GIT_CONFIG_SYSTEM=$prefix/share/git-core/gitconfig GIT_EXEC_PATH=\${GIT_EXEC_PATH:-$prefix/${place}}
    exec ${REAL_GIT} "$@"`,
  );
  mkdirSync(execPath, { recursive: true });
  for (const name of ["git", "git-config", "git-find"]) symlinkSync(program, join(execPath, name));
  return { prefix, execPath, env: { PATH: `${box.bin}:${prefix}/bin:${SYSTEM_PATH}` } };
}
