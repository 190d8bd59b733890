/** npm's options, read by nopt as npm itself reads them. Every name can be shortened, so all of them are listed. */

import { among, names, type Parsed } from "../options";
import { cut } from "../words";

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

/** The part of nopt's interface that is used here. Its published types lack it. */
interface Nopt {
  typeDefs: unknown;
  nopt(args: string[], settings: object): Record<string, unknown> & { argv: { remain: string[] } };
}

export interface NpmLine extends Parsed {
  /** How many of the first words follow an unknown option, whose value another version of npm may take them for. */
  maybeValues: number;
}

/** The object has no prototype, since nopt looks up whatever was typed in it. */
function tableOf<T>(entries: readonly (readonly [string, T])[]): Record<string, T> {
  return Object.assign(Object.create(null), Object.fromEntries(entries));
}

let syntax: { types: Record<string, unknown>; shorthands: Record<string, string[]> } | undefined;

function npmSyntax(): NonNullable<typeof syntax> {
  const typed = (list: string, type: unknown): [string, unknown][] => names(list).map((name) => [name, type]);
  syntax ??= {
    types: tableOf([
      ...typed(VALUED, [String, Array]),
      ...typed(TEXT, String),
      ...typed(SWITCHES, Boolean),
      ["color", [Boolean, "always"]],
    ]),
    shorthands: tableOf(
      names(SHORTHANDS)
        .map((entry) => cut(entry, ":"))
        .map(([short, option]) => [short, [`--${option}`]]),
    ),
  };
  return syntax;
}

/** nopt works out every abbreviation for each line, and the packages of a workspace repeat the same few lines. */
const readLines = new Map<string, NpmLine>();

export function readNpmOptions(args: readonly string[]): NpmLine {
  return readLines.getOrInsertComputed(JSON.stringify(args), () => readWithNopt(args));
}

function readWithNopt(args: readonly string[]): NpmLine {
  const { nopt, typeDefs } = (require("nopt") as { lib: Nopt }).lib;
  const afterUnknown = new Set<string | undefined>();
  const unknownHandler = (_option: string, next?: string): unknown => afterUnknown.add(next);
  const { argv, ...settings } = nopt([...args], { ...npmSyntax(), typeDefs, unknownHandler });
  const options = Object.entries(settings).flatMap(([name, values]) =>
    [values].flat().map((value): [string, string] => [name, String(value)]),
  );
  const words = argv.remain;
  const firstCertain = words.findIndex((word) => !afterUnknown.has(word));
  return { options, words, rest: [], maybeValues: firstCertain < 0 ? words.length : firstCertain };
}

/** npx's arguments as those of `npm exec`: its own options end at the first word, and an unknown one takes a value. */
export function npxAsExec(args: readonly string[]): string[] {
  const { shorthands } = npmSyntax();
  const renamed = tableOf(Object.entries({ p: "package", shell: "script-shell", "no-install": "yes=false" }));
  const own = ["exec"];
  let index = 0;
  for (let arg = args[0]; arg?.startsWith("-") && arg !== "--"; arg = args[++index]) {
    const [typed, attached] = cut(arg.replace(/^-+/, ""), "=");
    const option = renamed[typed] ?? shorthands[typed]?.[0]?.slice(2) ?? typed;
    own.push(attached === undefined ? `--${option}` : `--${option}=${attached}`);
    const next = args[index + 1];
    const isSwitch = among(option, SWITCHES) || option.includes("=") || attached !== undefined;
    if (!isSwitch && next !== undefined && !next.startsWith("-")) own.push(args[++index] as string);
  }
  return [...own, "--", ...args.slice(args[index] === "--" ? index + 1 : index)];
}
