import { shortText } from "../os/quick-files";
import { watchFiles } from "../state/home";

const USUAL_CONFIG_BYTES = 16_000;

/** Searches the text of the config and the other `watchFiles` without parsing them. A long file counts as a match. */
export function someConfigText(matches: (text: string) => boolean): boolean {
  return watchFiles().some((file) => {
    const text = shortText(file, USUAL_CONFIG_BYTES);
    return text === undefined || matches(text);
  });
}

/** Whether the config may mention `tool`. When in doubt, the answer is yes. */
export function isNamedInConfig(tool: string): boolean {
  return someConfigText((text) => text.includes(`"${tool}"`));
}
