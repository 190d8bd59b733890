/** npm's option syntax, in which one dash is as good as two and every name can be shortened. */

import { names, type Parsed } from "../options";
import { complete, cut } from "../words";

/** These take the next argument, whatever it looks like. */
const VALUED = `_auth access allow-directory allow-file allow-git allow-remote allow-scripts also audit-level auth-type
  before ca cache cache-max cache-min cafile cert cidr cpu depth diff diff-unified expect-result-count expires
  fetch-retries fetch-retry-factor fetch-retry-maxtimeout fetch-retry-mintimeout fetch-timeout globalconfig https-proxy
  include init-author-url init-module init-version init.author.url init.module init.version install-strategy key libc
  local-address location lockfile-version loglevel logs-dir logs-max name maxsockets min-release-age
  min-release-age-exclude node-gyp node-options noproxy omit only orgs os otp package packages prefix provenance-file
  proxy registry replace-registry-host sbom-format sbom-type scopes packages-and-scopes-permission orgs-permission
  password token-description script-shell searchlimit searchstaleness umask userconfig which workspace`;
/** These take it unless it looks like an option. */
const TEXT = `browser call diff-dst-prefix diff-src-prefix editor git heading init-author-email init-author-name
  init-license init-type init.author.email init.author.name init.license message pack-destination preid save-prefix
  scope searchexclude searchopts shell tag tag-version-prefix user-agent viewer`;
const SWITCHES = `all allow-same-version audit bin-links bypass-2fa color commit-hooks dangerously-allow-all-scripts
  description dev diff-ignore-all-space diff-name-only diff-no-prefix diff-text dry-run engine-strict expect-results
  force foreground-scripts format-package-lock fund git-tag-version global global-style if-present ignore-scripts
  include-staged include-workspace-root include-attestations init-private install-links json legacy-bundling
  legacy-peer-deps link long offline omit-lockfile-registry-resolved optional package-lock package-lock-only parseable
  allow-scripts-pending allow-scripts-pin prefer-dedupe prefer-offline prefer-online production progress provenance
  read-only rebuild-bundle save save-bundle save-dev save-exact save-optional save-peer save-prod packages-all
  shrinkwrap sign-git-commit sign-git-tag strict-peer-deps strict-allow-scripts strict-ssl timing unicode
  update-notifier usage version versions workspaces workspaces-update yes`;
const SHORTHANDS = `enjoy-by:before d:loglevel=info dd:loglevel=verbose ddd:loglevel=silly quiet:loglevel=warn
  q:loglevel=warn s:loglevel=silent silent:loglevel=silent verbose:loglevel=verbose desc:description help:usage
  local:no-global n:no-yes no:no-yes porcelain:parseable readonly:read-only reg:registry iwr:include-workspace-root
  ws:workspaces a:all c:call f:force g:global L:location l:long m:message p:parseable C:prefix S:save B:save-bundle
  D:save-dev E:save-exact O:save-optional P:save-prod ?:usage H:usage h:usage v:version w:workspace y:yes`;

type Kind = "valued" | "text" | "switch";

interface Vocabulary {
  kinds: Map<string, Kind>;
  shorthands: Map<string, string>;
}

export interface NpmLine extends Parsed {
  /** How many of the first words follow an unknown option, whose value another version of npm may take them for. */
  maybeValues: number;
}

export function readNpmOptions(args: readonly string[]): NpmLine {
  const vocabulary = load();
  const line: NpmLine = { options: [], words: [], rest: [], maybeValues: 0 };
  // A stack, because shorthands and `name=value` put words back.
  const pending = args.toReversed();
  let afterUnknown = false;
  for (let arg = pending.pop(); arg !== undefined; arg = pending.pop()) {
    if (/^--+$/.test(arg)) return { ...line, words: [...line.words, ...pending.reverse()] };
    if (arg === "-" || !arg.startsWith("-")) {
      if (afterUnknown && line.maybeValues === line.words.length) line.maybeValues++;
      line.words.push(arg);
      afterUnknown = false;
      continue;
    }
    const [typed, attached] = split(arg);
    if (attached !== undefined) pending.push(attached);
    const expansion = expand(typed, vocabulary);
    if (expansion) {
      for (const option of expansion.reverse()) pending.push(`--${option}`);
      continue;
    }
    const bare = typed.replace(/^(no-)+/i, "");
    const name = complete(bare, [...vocabulary.kinds.keys()]) ?? bare;
    const kind = vocabulary.kinds.get(name);
    const negations = (typed.length - bare.length) / "no-".length;
    const isSwitch = negations > 0 || kind === "switch" || (!kind && attached === undefined);
    line.options.push([name, isSwitch ? takeSwitch(name, negations % 2 === 1, pending) : takeValue(kind, pending)]);
    afterUnknown = !kind && attached === undefined;
  }
  return line;
}

/** npx's arguments as those of `npm exec`: its own options end at the first word, and an unknown one takes a value. */
export function npxAsExec(args: readonly string[]): string[] {
  const { kinds, shorthands } = load();
  const own = ["exec"];
  let index = 0;
  for (let arg = args[0]; arg?.startsWith("-") && arg !== "--"; arg = args[++index]) {
    const [typed, attached] = split(arg);
    const renamed = { p: "package", shell: "script-shell", "no-install": "yes=false" }[typed];
    const option = typeof renamed === "string" ? renamed : (shorthands.get(typed) ?? typed);
    own.push(attached === undefined ? `--${option}` : `--${option}=${attached}`);
    const next = args[index + 1];
    const isSwitch = kinds.get(option) === "switch" || option.includes("=") || attached !== undefined;
    if (!isSwitch && next !== undefined && !next.startsWith("-")) own.push(args[++index] as string);
  }
  return [...own, "--", ...args.slice(args[index] === "--" ? index + 1 : index)];
}

let loaded: Vocabulary | undefined;

function load(): Vocabulary {
  const of = (kind: Kind, list: string): [string, Kind][] => names(list).map((name) => [name, kind]);
  loaded ??= {
    kinds: new Map([...of("valued", VALUED), ...of("text", TEXT), ...of("switch", SWITCHES)]),
    shorthands: new Map(names(SHORTHANDS).map((entry) => entry.split(":") as [string, string])),
  };
  return loaded;
}

function split(arg: string): [name: string, attached?: string] {
  return cut(arg.replace(/^-+/, ""), "=");
}

/** The options that a shorthand, or a cluster of them, stands for. */
function expand(typed: string, { kinds, shorthands }: Vocabulary): string[] | undefined {
  if (kinds.has(typed)) return undefined;
  const exact = shorthands.get(typed);
  if (exact) return [exact];
  const cluster = [...typed].flatMap((letter) => shorthands.get(letter) ?? []);
  if (cluster.length === typed.length) return cluster;
  const shortened = complete(typed, [...kinds.keys()])
    ? undefined
    : shorthands.get(complete(typed, [...shorthands.keys()]) ?? "");
  return shortened ? [shortened] : undefined;
}

function takeSwitch(name: string, negated: boolean, pending: string[]): string {
  const next = pending.at(-1);
  if (next === "true" || next === "false") return String((pending.pop() === "true") !== negated);
  return name === "color" && next === "always" ? (pending.pop() as string) : String(!negated);
}

function takeValue(kind: Kind | undefined, pending: string[]): string {
  const next = pending.at(-1) ?? "--";
  return /^--+$/.test(next) || (kind === "text" && /^--?[^-]/.test(next)) ? "" : (pending.pop() as string);
}
