/** The commands that are known to change nothing on a server. Any other command may. */
import { changesInSql } from "../databases/sql-script";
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
  traceroute tracepath mtr pg_isready systemd-analyze systemd-cgls sensors ulimit local declare break continue return shift
  zegrep xzgrep bzgrep cal expand shasum base32 pmap pwdx lshw dmidecode lsns pg_lsclusters whois getenforce lvs vgs pvs`;

/** These read, unless one of their arguments matches. */
const UNLESS: Readonly<Record<string, RegExp>> = {
  awk: /system *\(|\bprintf?\b[^;}]*[>|]|\| *getline|^-[fi]|^--(file|include)/,
  curl: /^-[a-zA-Z]*[dFTOKcD]|^-[a-zA-Z]*[oX]|^--(data|form|json|upload|request|output|remote-name|config|cookie-jar|dump)/,
  crontab: /^-[a-z]*[re]/,
  date: /^-[uR]*s|^--s|^[\d.]+$/,
  dmesg: /^-[a-zA-Z]*[cCDEn]|^--(clear|read-clear|console)/,
  find: /^-(delete|fprint|fls)/,
  git: /^(--output|-[dD]$|--delete|--unset|--set-upstream|--(edit|remove-section)|-e$)/,
  hostname: /^(?!-[fiIsdA]$)/,
  ifconfig: /^(up|down|add|del|mtu|netmask|\d+\.)/,
  iptables: /^-[a-zA-Z]*Z|^--zero/,
  journalctl: /^--(vacuum|rotate|flush|sync|relinquish|setup-keys|update-catalog|cursor-file)/,
  mount: /./,
  mysqldump: /^-[a-zA-Z]*[rTF]|^--(result-file|tab|flush|delete|lock-all|master-data|source-data)/,
  nginx: /^-[tTq]*s/,
  "nvidia-smi": /^(?!-[qLl]$|--(query|format|list|loop)|\d+$)/,
  openssl: /^-(out|keyout|sess_out|keylogfile|CAcreateserial)$/,
  pg_dump: /^-[a-zA-Z]*f|^--file/,
  pg_dumpall: /^-[a-zA-Z]*f|^--file/,
  sed: /^-[a-zA-Z]*[if]|^--(i|fi)|(^|[;{}\n/$\d])[gpiI\d ]*[wWe]( |$)/,
  sort: /^-[a-zA-Z]*o|^--(output|compress)/,
  ss: /^-[a-zA-Z]*K|^--kill/,
  sysctl: /=|^-[a-zA-Z]*[wpf]|^--(load|system|write)/,
  tar: /^--(remove-files|to-command|checkpoint-action|use-compress|listed-incremental)|^-[gI]/,
  tcpdump: /^-[a-zA-Z]*[wz]/,
  tree: /^-o$/,
  wget: /^--(post|method|body|output-file|append-output|execute)|^-[a-zA-Z]*[oae]$/,
  yq: /^-[a-zA-Z]*[is]|^--(inplace|in-place|split)/,
};

const GIT = `status|log|show|diff|rev-parse|rev-list|describe|blame|grep|shortlog|ls-files|ls-tree|ls-remote|cat-file,
  for-each-ref|show-ref|version, reflog $, stash|worktree list, branch|tag|remote $, branch|tag -l|--list|--contains|--merged, remote show|get-url,
  config --get|--list|-l, config * $`;

const SERVICES = `$, status|show|cat|is-active|is-enabled|is-failed|is-system-running|get-default|list|list-*|show-*`;

const NETWORK = "a|addr|address|l|link|r|route|n|neigh|rule";
const START_UP_FILE = /^(\S*\/)?(\.bashrc|\.bash_profile|\.zshrc|\.?profile|nvm\.sh|bin\/activate|\.env)$/;
const TO_OUTPUT = /^(-[\dd]+ ?)*$|^-[\dd]*[clt]/;
const PYTHON = /^(-V|-m json\.tool)$/;

/** These read by their subcommand, in the notation of the tables. */
const SUBCOMMANDS: Readonly<Record<string, string>> = {
  alembic: "current|history|heads|show|branches|check",
  apache2ctl: "-S|-M|-t|-v, configtest|status",
  apachectl: "-S|-M|-t|-v, configtest|status",
  apt: "list|show|search|policy",
  artisan: "about|*:list|*:status|db:show|db:table|queue:failed",
  aws: "s3 ls, sts get-caller-identity, * describe-*|list-*",
  caddy: "version|validate",
  certbot: "certificates",
  crontab: "-l $",
  dpkg: "-l|-L|-s|-S|--list|--status",
  "fail2ban-client": "status",
  git: GIT,
  go: "version",
  helm: "list|ls|status|get|history|version",
  hostnamectl: "$, status",
  ip: `${NETWORK} $, ${NETWORK} show|sh|list|ls|get`,
  iptables: "-L|-S|--list",
  knex: "migrate:list|migrate:status|migrate:currentVersion",
  kubectl: `get|describe|logs|top|events|version|explain|api-resources|cluster-info, rollout status|history,
    config current-context|get-contexts|view, auth can-i`,
  loginctl: SERVICES,
  "manage.py": "showmigrations|sqlmigrate|check|diffsettings, migrate --plan|--check",
  mysqladmin: "status|extended-status|processlist|variables|version|ping $",
  nc: "-z",
  nft: "list",
  nginx: "-t|-T|-v|-V",
  npm: "ls|list|outdated, -v $",
  openssl: "x509|s_client|verify|version",
  pip: "list|show|freeze",
  pip3: "list|show|freeze",
  pm2: "list|ls|l|status|logs|show|describe|jlist|info|env",
  prisma: "migrate status, validate|version",
  rails: "about|routes|db:version|db:migrate:status $",
  rpm: "-q",
  service: "* status, --status-all",
  snap: "list|services|logs",
  sshd: "-t|-T",
  supervisorctl: "status|tail|pid",
  systemctl: SERVICES,
  tailscale: "status|ip|ping|netcheck|version",
  timedatectl: "$, status|show",
  ufw: "status",
  wg: "$, show",
  zfs: "list|get",
  zpool: "list|get|status|iostat",
};

/** These read only in one form, which their arguments must have when they are joined with spaces. */
const FORMS: Readonly<Record<string, RegExp>> = {
  ".": START_UP_FILE,
  arp: /^(-[an]+)?$/,
  gunzip: TO_OUTPUT,
  gzip: TO_OUTPUT,
  java: /^-version$/,
  kill: /^-[0l]( [^-]\S*)*$/,
  node: /^-v$/,
  php: /^(-[vmi]|--ini)$/,
  python: PYTHON,
  python3: PYTHON,
  route: /^(-n)?$/,
  ruby: /^-v$/,
  source: START_UP_FILE,
  // It lists an archive, or writes one to its output.
  tar: /^(-?[zjJv]*t[zjJvf]*( |$)|--list |-?[zjJv]*c[zjJv]*f - )/,
  wget: /(^| )(--spider|-[a-zA-Z]*O ?(-|\/dev\/null))( |$)/,
  zstd: TO_OUTPUT,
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

/** Its operands are a file and then statements. Without a statement it reads them from its input. */
function isReadingSqlite(args: readonly string[]): boolean {
  const [, ...statements] = args.filter((arg) => !/^--?(readonly|header|column|json|csv|line|box|table)$/.test(arg));
  const reads = (text: string): boolean => /^\.(tables|schema|indexes)\b.*$/.test(text) || !changesInSql(text).length;
  return statements.length > 0 && statements.every(reads);
}

/** A program may be in several of the lists, and then it must satisfy each. */
export function isKnownRead(program: string, args: readonly string[]): boolean {
  const asksForVersion = args.length === 1 && among(args[0], "--version --help");
  if (among(program, ALWAYS) || asksForVersion) return true;
  // The second operand of uniq is a file to write.
  if (program === "uniq") return args.filter((arg) => !/^(-|\d+$)/.test(arg)).length < 2;
  if (program === "sqlite3") return isReadingSqlite(args);
  if (![UNLESS, FORMS, SUBCOMMANDS].some((list) => Object.hasOwn(list, program))) return false;

  const checked = program === "curl" ? withoutHarmlessOptions(args) : args;
  if (checked.some((arg) => UNLESS[program]?.test(arg)) || FORMS[program]?.test(args.join(" ")) === false) return false;
  const valued = among(program, "crontab git kubectl helm systemctl") ? VALUED : "";
  const line = readLine({ tool: program, args, cwd: "/", env: {} }, { valued, complete: true });
  return certainlyIs(line, SUBCOMMANDS[program] ?? "");
}
