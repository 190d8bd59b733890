import { storedTaps } from "../../ask/phone/ntfy";
import { errorText } from "../../os/errors";
import type { Ntfy } from "../../policy/config";
import type { Finding } from "./finding";

/** Only a tap could show that a phone still listens, so this claims no more than the server. */
export function checkPhone(ntfy: Ntfy): Promise<Finding> {
  const check = "phone";
  const message = `${ntfy.server} answers. To see whether the phone rings, run \`tollgate doctor --ask\``;
  const fix = "get that server working, pair again with `tollgate phone`, or unpair with `tollgate phone --off`";
  return storedTaps(ntfy).then(
    (): Finding => ({ check, level: "ok", message }),
    (error: unknown): Finding => ({
      check,
      level: "warning",
      message: `the phone cannot be asked: ${errorText(error)}`,
      fix,
    }),
  );
}
