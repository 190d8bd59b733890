import { shortText } from "../os/quick-files";
import { watchFiles } from "../state/home";

const USUAL_CONFIG_BYTES = 16_000;

/** Whether the config may have an opinion on `tool`, without parsing it. Errs towards yes. */
export function isNamedInConfig(tool: string): boolean {
  return watchFiles().some((file) => shortText(file, USUAL_CONFIG_BYTES)?.includes(`"${tool}"`) ?? true);
}
