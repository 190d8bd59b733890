/** What is different on a Mac, for a sandbox on any system. */
import type { Sandbox } from "./sandbox";

const REAL_PS = Bun.which("ps") as string;

/** Apple's ps writes a tab as `\011`, a newline as `\012`, and in the C locale a byte above 127 as `M-` and a letter. */
const ESCAPING = String.raw`[ -d /proc/self ] && [ "$1" = -Aww ] || exec ${REAL_PS} "$@"
${REAL_PS} -A -o pid=,ppid=,tty=,lstart= | perl -ne '
  chomp; ($pid) = split; open my $file, "<", "/proc/$pid/cmdline" or next;
  $line = do { local $/; <$file> }; chop $line; $line =~ tr/\0/ /;
  $line =~ s/([\t\n])/sprintf "\\%03o", ord $1/ge;
  $line =~ s/([\x80-\xff])/"M-" . chr(ord($1) & 127 | 32)/ge;
  print "$_ $line\n"'`;

const PS = {
  works: undefined,
  escapes: ESCAPING,
  /** As in every Seatbelt sandbox. */
  "is refused": "echo 'ps: Operation not permitted' >&2; exit 126",
};

export const KINDS_OF_PS = Object.keys(PS) as (keyof typeof PS)[];

/** No /proc, a disk that ignores case, and a `ps` of this kind. */
export function likeMac(box: Sandbox, ps: keyof typeof PS = "escapes") {
  Object.assign(box.env, { TOLLGATE_PROCESS_TABLE: "ps", TOLLGATE_IGNORE_CASE: "1" });
  if (PS[ps]) box.script("ps", PS[ps]);
  return box;
}
