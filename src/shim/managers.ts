/** How a package manager or a tool manager is started, so that the commands below it meet the shims. */
import { has } from "../os/abilities";
import { list } from "../os/files";
import { searchDirectories } from "../os/paths";
import { isWatchedTool } from "../policy/patterns";
import type { Found } from "../recognise/operations";
import { isPackageManager, launchOf } from "../recognise/tools/tool-managers";
import type { Call } from "../recognise/vocabulary";
import type { LoadedConfig } from "../settings/config";
import { settingsFor } from "../settings/settings";
import { inHome, lastingBinary } from "../state/home";
import { WITH_SHIMS } from "./ahead";
import { withShimsAhead } from "./ahead-directory";
import { miseShimsDirectory } from "./mise-shims";
import { ownCopies, shellForPnpm, withBunFileAsPath } from "./own-copies";

export interface Start {
  call: Call;
  variables?: Record<string, string>;
}

/** mise leaves in front whatever stands before its own stand-ins on PATH, even for a task that starts no shell by name. */
function withMiseShimsSecond(path: string | undefined): string {
  const [first, ...others] = searchDirectories(path);
  const stands = miseShimsDirectory();
  return [first, ...(others.includes(stands) ? [] : [stands]), ...others].join(":");
}

/** Gives the way to start a call. It is changed only for a manager below which a watched tool could miss its shim. */
export function startOfManager(found: Found, loaded: LoadedConfig): Start {
  const { call } = found;
  const launch = launchOf(call);
  if (!has("symlinks") || !(launch || isPackageManager(call.tool))) return { call };
  if (launch?.canWrap && launch.programAt !== undefined)
    return { call: { ...call, args: call.args.toSpliced(launch.programAt, 0, lastingBinary(), WITH_SHIMS) } };

  const isMise = call.tool === "mise";
  const brought = launch?.bringsTools ? [inHome("bin"), ...(isMise ? [miseShimsDirectory()] : [])].flatMap(list) : [];
  const own = new Set([...ownCopies(found), ...brought]);
  const settings = own.size > 0 ? settingsFor(call.cwd, loaded) : undefined;
  const tools = [...own].filter((tool) => settings && isWatchedTool(tool, settings));
  // Yarn puts a `yarn` of its own first on PATH, so a package manager itself gets a shim too.
  const ahead = tools.length > 0 ? withShimsAhead(launch ? tools : [call.tool, ...tools], call.env) : undefined;
  const variables = ahead && {
    ...ahead,
    ...shellForPnpm(call),
    ...(isMise && { PATH: withMiseShimsSecond(ahead.PATH) }),
  };
  return { call: withBunFileAsPath(call), variables };
}
