/** The texts and files that a table says a command sends. The detector is loaded only if there are any. */
import { values } from "../tools/options";
import type { Call, Harm, Operation } from "../vocabulary";
import type { Line, Sent } from "./format";

function filesOf({ files = "", filesFrom = Infinity }: Sent, line: Line): string[] {
  // A file may be followed by its label, as in `shop.zip#Shop`.
  const named = line.operands.slice(filesFrom).flatMap((word) => [word, word.replace(/#.*/s, "")]);
  return [...values(line, files), ...named];
}

export function sentSecrets(sent: Sent, line: Line): Harm[] {
  const [texts, files] = [values(line, sent.texts ?? ""), filesOf(sent, line)];
  if (texts.length + files.length === 0) return [];
  const { secretsInFiles, secretsInText } = require("../leaks") as typeof import("../leaks");
  return [...texts.flatMap((text) => secretsInText(text, "the text")), ...secretsInFiles(files, line.cwd)];
}

export function sendsInput(sent: Sent, line: Line): boolean {
  const files = filesOf(sent, line);
  return files.length === 0 ? !!sent.readsInput : files.some((file) => file === "-" || file === "/dev/stdin");
}

/** Standard input is read only once the command is known to be watched. */
export function sentInput(call: Call): Pick<Operation, "inspect" | "needsInput"> {
  return {
    needsInput: true,
    inspect() {
      const { inspectInput } = require("../leaks") as typeof import("../leaks");
      return inspectInput(call);
    },
  };
}
