/** Where a publish goes and under which tag. Each tool keeps these settings in places of its own. */
import { join, resolve } from "node:path";
import { parse as parseIni } from "ini";
import { ancestors } from "../../../os/directories";
import { packageTarget } from "../../targets/package";
import type { Call, Env, Operation, Target, World } from "../../vocabulary";
import { last, type Parsed } from "../options";
import { field, readData, text } from "../project";
import { nearestPackage, type Package } from "./workspace";

/** `yarn` is Yarn 1, and `yarn npm` its successors. */
type Publisher = "npm" | "pnpm" | "yarn" | "yarn npm" | "bun";
type Options = Pick<Parsed, "options">;
/** One source of settings, by npm's names for them. */
type Layer = (key: string) => string | undefined;

interface Place {
  directory: string;
  env: Env;
  world: World;
}

export function destinationOf(
  publisher: Publisher,
  sent: readonly Package[],
  line: Options,
  env: Env,
  world: World,
): Pick<Operation, "target" | "describe" | "inspect"> {
  const published = sent.filter(({ manifest }) => sent.length === 1 || field(manifest, "private") !== true);
  const version = last(line, "new-version");
  return {
    target: targetOfPackages(publisher, published, line, env, world),
    inspect: (machine) =>
      (require("./contents") as typeof import("./contents")).inspectPackages(publisher, published, machine),
    ...(version && { describe: () => ({ lines: [`as version ${version}`] }) }),
  };
}

/** The tag and the access are details of the target, so an approval holds only for those that were shown. */
export function targetOfPackages(
  publisher: Publisher,
  packages: readonly Package[],
  line: Options,
  env: Env,
  world: World,
): Target {
  const groups = Map.groupBy(packages, (each) => {
    const { registry, details } = settingsOf(publisher, each, line, { ...each, env, world });
    return `${registry}\0${details}`;
  });
  const targets = [...groups].map(([key, [first, ...others]]) => {
    const [registry = "", details] = key.split("\0");
    return { ...packageTarget(registry, others.length === 0 ? text(first?.manifest, "name") : undefined), details };
  });
  if (targets.length <= 1) return targets[0] ?? { name: null };
  const details = [...new Set(targets.map((target) => target.details))].join("; ");
  return { name: targets.map(({ name }) => name).join(", "), details, implicit: true };
}

/** The target of a command that names a package, as in `@acme/web@1.0.0`, or none. */
export function targetOfSpec(
  spec: string | undefined,
  line: Options,
  { cwd, env }: Pick<Call, "cwd" | "env">,
  world: World,
): Target {
  const name = spec?.replace(/(?<=.)@.*/s, "");
  const nearest = nearestPackage(cwd, world);
  const named = text(nearest.manifest, "name") === name ? nearest : { ...nearest, manifest: { name } };
  return packageTarget(settingsOf("npm", named, line, { ...nearest, env, world }).registry, name);
}

function settingsOf(
  publisher: Publisher,
  { manifest }: Package,
  line: Options,
  place: Place,
): { registry: string; details: string } {
  const scope = /^@[^/]+/.exec(text(manifest, "name") ?? "")?.[0];
  const own: Layer[] = [(key) => last(line, key), (key) => text(field(manifest, "publishConfig"), key)];
  const layers = [...own, ...configured(publisher, scope, line, place)];
  const setting = (key: string): string | undefined => layers.map((layer) => layer(key)).find(Boolean);
  // npm lets a scope's registry win over everything, even `--registry`.
  const registry = (scope && setting(`${scope}:registry`)) || setting("registry") || "npm";
  const access = setting("access");
  return { registry, details: `tag ${setting("tag") ?? "latest"}${access ? `, ${access}` : ""}` };
}

/** Strongest first. */
function configured(publisher: Publisher, scope: string | undefined, line: Options, place: Place): Layer[] {
  const { env, directory, world } = place;
  const files = (name: string, parse: (text: string) => unknown, user = join(env.HOME ?? "/", name)): unknown[] =>
    [
      ...ancestors(directory)
        .filter((each) => each !== env.HOME)
        .map((each) => join(each, name)),
      user,
    ].map((path) => readData(path, parse, world));
  const registry = (...found: unknown[]): Layer => {
    const url = found.map((each) => text(each, "url") ?? each).find((each) => typeof each === "string");
    return (key) => (key === "registry" ? url : undefined);
  };
  const variable: Layer = (key) =>
    Object.entries(env).find(([name]) => name.toLowerCase() === `npm_config_${key}`)?.[1];
  const layerOf =
    (data: unknown): Layer =>
    (key) =>
      text(data, key)?.replace(/^\$\{(\w+)}$/, (all, name) => env[name] ?? all);

  if (publisher === "yarn npm") {
    const configs = files(".yarnrc.yml", Bun.YAML.parse);
    const scoped = configs.map((config) => field(field(config, "npmScopes"), scope?.slice(1) ?? ""));
    const all = (key: string, fromEnv?: string): unknown[] => [
      ...scoped.map((each) => field(each, key)),
      fromEnv,
      ...configs.map((each) => field(each, key)),
    ];
    return [
      registry(
        ...all("npmPublishRegistry", env.YARN_NPM_PUBLISH_REGISTRY),
        ...all("npmRegistryServer", env.YARN_NPM_REGISTRY_SERVER),
      ),
    ];
  }
  const userFile = last(line, "userconfig") ?? variable("userconfig");
  const npmrc = files(".npmrc", parseIni, userFile && resolve(directory, userFile)).map(layerOf);
  if (publisher === "yarn")
    return [registry(env.YARN_REGISTRY), variable, ...npmrc, ...files(".yarnrc", parseYarnrc).map(layerOf)];
  if (publisher !== "bun") return [variable, ...npmrc];
  const installs = files(
    "bunfig.toml",
    Bun.TOML.parse,
    join(env.XDG_CONFIG_HOME ?? env.HOME ?? "/", ".bunfig.toml"),
  ).map((each) => field(each, "install"));
  const scoped = installs.flatMap((each) =>
    (scope ? [scope, scope.slice(1)] : []).map((name) => field(field(each, "scopes"), name)),
  );
  return [
    registry(...scoped, env.BUN_CONFIG_REGISTRY),
    variable,
    registry(...installs.map((each) => field(each, "registry"))),
    ...npmrc,
  ];
}

/** Yarn 1 writes `key "value"`, which is INI without the equals sign. */
function parseYarnrc(content: string): unknown {
  return parseIni(content.replace(/^[ \t]*(\S+)[ \t]+/gm, "$1="));
}
