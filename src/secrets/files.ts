/** What the name of a file says about the secrets that it may hold. */

/** Files whose job is to keep credentials out of the code. */
const SETTINGS =
  /^(?:\.env(?:rc)?(?:[._-].*)?|.*\.(?:env|tfvars|tfstate(?:\.backup)?|tfvars\.json)|\.(?:npmrc|yarnrc\.yml|pypirc|dev\.vars.*|s3cfg|boto|my\.cnf|dockercfg|secrets?)|kubeconfig|(?:.*[._-])?(?:credentials|secrets?|service[-_]?account[\w-]*)(?:[._-]\w+)?\.(?:json|ya?ml|toml|ini|properties|txt)|\.?credentials)$/i;
const TEMPLATE = /(?:^|[._-])(?:example|sample|template|tmpl|tpl|dist|defaults|schema|test|testing|ci)s?(?:[._-]|$)/i;
const TEST_OR_MANUAL =
  /(?:^|[/._-])(?:tests?|testing|testdata|specs?|fixtures?|mocks?|snapshots?|cassettes|e2e|examples?|samples?|docs?|benchmarks?)(?:[/._-]|$)|\.(?:md|mdx|rst|adoc|snap|lock)$/i;

const KEY_FILES: readonly (readonly [kind: string, name: RegExp, content: RegExp])[] = [
  ["a key store", /\.(?:p12|pfx|jks|keystore|kdbx)$/i, /^./s],
  ["a Rails master key", /(?:^|\/)(?:master|credentials\/\w+)\.key$/, /^[a-f\d]{32}\s*$/],
];

/** Pictures, sound, fonts and compressed files, in which no search could find a key. */
const OPAQUE =
  /\.(?:png|jpe?g|gif|webp|avif|heic|ico|icns|bmp|tiff?|psd|mp[34]|m4[av]|mov|avi|mkv|webm|wav|ogg|flac|woff2?|[ot]tf|eot|pdf|zip|jar|whl|[gx]z|tgz|bz2|zst|7z|dmg|docx|xlsx|pptx)$/i;

function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export function isSearchable(path: string): boolean {
  return !OPAQUE.test(path);
}

export function isSettingsFile(path: string): boolean {
  return SETTINGS.test(nameOf(path));
}

/** Templates, tests and manuals are full of made-up passwords, so only a key of a known shape counts in them. */
export function holdsExamples(path: string): boolean {
  const isFixture = /(?:^|\/)(?:testdata|(?:__)?fixtures?(?:__)?)\//.test(path);
  return TEMPLATE.test(nameOf(path)) || (isSettingsFile(path) ? isFixture : TEST_OR_MANUAL.test(path));
}

/** The kind of key that the whole file is, if it is one. Android's debug key is the same for everybody. */
export function keyFileKind(path: string, content: string): string | undefined {
  if (holdsExamples(path) || nameOf(path) === "debug.keystore") return undefined;
  return KEY_FILES.find(([, name, shape]) => name.test(path) && shape.test(content))?.[0];
}
