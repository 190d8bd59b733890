/** The commands that are known to change nothing on a server. Any other command may. */
import { readLine } from "../tables/line";
import { certainlyIs } from "../tables/match";
import { among } from "../tools/options";

/** These commands only read, whatever their arguments are. */
const ALWAYS = `: [ [[ true false test cd pwd exit set export unset read wait echo printf sleep seq expr type which whereis
  hash ls ll dir stat file readlink realpath basename dirname namei getfacl lsattr cat tac nl head tail less more zcat
  bzcat xzcat zstdcat zless grep egrep fgrep zgrep rg wc cut tr column paste join comm diff cmp fold fmt rev strings od
  hexdump jq base64 cksum md5sum sha1sum sha256sum sha512sum numfmt df du free uptime uname arch nproc id whoami groups who w
  last lastb lastlog printenv locale tty ps pgrep pidof pstree top htop vmstat iostat mpstat pidstat lsof netstat lscpu lsblk
  lsmem lspci lsusb lsmod findmnt blkid getent getconf lsb_release sw_vers dpkg-query apt-cache dig nslookup host ping
  traceroute tracepath mtr pg_isready systemd-analyze systemd-cgls sensors ulimit`;

/** These read, unless one of their arguments matches. */
const UNLESS: Readonly<Record<string, RegExp>> = {
  awk: /system *\(|\bprintf?\b[^;}]*[>|]|\| *getline|^-[fi]|^--(file|include)/,
  curl: /^-[a-zA-Z]*[dFTOKcD]|^-[a-zA-Z]*[oX]|^--(data|form|json|upload|request|output|remote-name|config|cookie-jar|dump)/,
  date: /^(?!-[uRI]|\+|--(utc|iso|rfc|date))/,
  dmesg: /^-[a-zA-Z]*[cCDEn]|^--(clear|read-clear|console)/,
  find: /^-(delete|fprint|fls)/,
  hostname: /^(?!-[fiIsdA]$)/,
  ifconfig: /^(up|down|add|del|mtu|netmask|\d+\.)/,
  ip: /^(add|del|delete|set|flush|change|replace|append|exec|-b|-batch)$/,
  journalctl: /^--(vacuum|rotate|flush|sync|relinquish|setup-keys|update-catalog|cursor-file)/,
  mount: /./,
  "nvidia-smi": /^(?!-[qLl]$|--(query|format|list|loop)|\d+$)/,
  sed: /^-[a-zA-Z]*[if]|^--(in-place|file)|(^|[;{}\n/$\d])[gpiI\d ]*[wWe]( |$)/,
  sort: /^-[a-zA-Z]*o|^--(output|compress)/,
  ss: /^-[a-zA-Z]*K|^--kill/,
  sysctl: /=|^-[a-zA-Z]*[wpf]|^--(load|system|write)/,
  tree: /^-o$/,
  yq: /^-[a-zA-Z]*[is]|^--(inplace|in-place|split)/,
};

const GIT = `status|log|show|diff|rev-parse|rev-list|describe|blame|grep|shortlog|ls-files|ls-tree|ls-remote|cat-file,
  for-each-ref|show-ref|version, reflog $, stash|worktree list, branch|tag|remote $, remote show|get-url,
  config --get|--list|-l`;

const SERVICES = `$, status|show|cat|is-active|is-enabled|is-failed|is-system-running|get-default|list|list-*|show-*`;

/** These read by their subcommand, in the notation of the tables. */
const SUBCOMMANDS: Readonly<Record<string, string>> = {
  apt: "list|show|search|policy",
  caddy: "version|validate",
  certbot: "certificates",
  crontab: "-l $",
  dpkg: "-l|-L|-s|-S|--list|--status",
  "fail2ban-client": "status",
  git: GIT,
  helm: "list|ls|status|get|history|version",
  hostnamectl: "$, status",
  iptables: "-L|-S|--list",
  kubectl: "get|describe|logs|top|events|version|explain|api-resources|cluster-info, rollout status|history",
  loginctl: SERVICES,
  nft: "list",
  nginx: "-t|-T|-v|-V",
  npm: "ls|list|outdated",
  openssl: "x509 -noout, s_client|version",
  pip: "list|show|freeze",
  pm2: "list|ls|l|status|logs|show|describe|jlist|info|env",
  rpm: "-q",
  service: "* status, --status-all",
  supervisorctl: "status|tail|pid",
  systemctl: SERVICES,
  tar: "-t|--list",
  timedatectl: "$, status|show",
  ufw: "status",
};

/** Options of those programs that may stand before the subcommand. */
const VALUED = "-C -c -n -u -H -t --namespace --context --type --state --git-dir --work-tree";

/** Leaves out the options of curl that look like writes but are not, such as `-o /dev/null` and `-X GET`. */
function withoutHarmlessOptions(args: readonly string[]): string[] {
  const joined = args
    .join("\0")
    .replace(/(o|--output|D)\0?(\/dev\/null|-)(?=\0|$)|(X|--request)\0?(GET|HEAD)(?=\0|$)/g, "");
  return joined.split("\0");
}

export function isKnownRead(program: string, args: readonly string[]): boolean {
  const asksForVersion = args.length === 1 && among(args[0], "--version --help");
  if (among(program, ALWAYS) || asksForVersion) return true;
  if (args.length === 1 && args[0] === "-v" && among(program, "node npm php ruby")) return true;
  // The second operand of uniq is a file to write.
  if (program === "uniq") return args.filter((arg) => !/^(-|\d+$)/.test(arg)).length < 2;
  if (Object.hasOwn(UNLESS, program)) {
    const checked = program === "curl" ? withoutHarmlessOptions(args) : args;
    return !checked.some((arg) => UNLESS[program]?.test(arg));
  }
  if (!Object.hasOwn(SUBCOMMANDS, program)) return false;
  if (program === "git" && args.some((arg) => /^(--output|-[dD]$|--delete|--unset|--set-upstream)/.test(arg)))
    return false;
  const valued = among(program, "git kubectl helm systemctl") ? VALUED : "";
  const line = readLine({ tool: program, args, cwd: "/", env: {} }, { valued, complete: true });
  return certainlyIs(line, SUBCOMMANDS[program] ?? "");
}
