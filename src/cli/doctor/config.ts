import { withTilde } from "../../os/paths";
import { locateRule } from "../../policy/rules";
import type { Settings } from "../../settings/settings";
import { configFile } from "../../state/home";
import type { Finding } from "./finding";

const check = "config";

export function checkConfig({ fault, warnings }: Settings): Finding[] {
  if (fault) {
    const message = `watched commands are refused: ${fault}`;
    return [{ check, level: "broken", message, fix: "correct that file" }];
  }
  if (warnings.length === 0) return [{ check, level: "ok", message: `${withTilde(configFile())} is valid` }];
  return warnings.map((message) => ({ check, level: "warning", message, fix: "edit that file" }));
}

/** Settings that are valid, but probably do less than their author thinks. */
export function checkRules({ fault, config, ignoredFiles, waitingWatchlists, idleRules }: Settings): Finding[] {
  if (fault) return [];
  const warning = (message: string, fix: string): Finding => ({ check, level: "warning", message, fix });
  const asksNobody = warning(
    "default_action is allow, so nobody is asked",
    `set it to "prompt" in ${withTilde(configFile())}`,
  );
  return [
    ...(config.default_action === "allow" ? [asksNobody] : []),
    ...waitingWatchlists.map((file) =>
      warning(`${withTilde(file)} lists tools to watch, but you have not trusted it yet`, "run `tollgate trust`"),
    ),
    ...idleRules.map((rule) =>
      warning(
        `${locateRule(rule)} names a pattern that does not exist here, so it matches nothing`,
        "correct the pattern's name, or define it under `watch`",
      ),
    ),
    ...ignoredFiles.map(
      (file): Finding => ({
        check,
        level: "note",
        message: `${withTilde(file)} is not trusted, so what it allows is ignored`,
        fix: "if you want it to count, run `tollgate trust`",
      }),
    ),
  ];
}
