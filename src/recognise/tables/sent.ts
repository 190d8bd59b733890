/** The texts and files that a command sends. The detector is loaded only if there are any. */
import { isStandardInput } from "../../os/paths";
import { values } from "../tools/options";
import type { Call, Harm, Operation } from "../vocabulary";
import type { Line, Sent } from "./format";

function filesOf({ files = "", filesFrom = Infinity }: Sent, line: Line): string[] {
  // A file may be followed by its label, as in `shop.zip#Shop`.
  const named = line.operands.slice(filesFrom).flatMap((word) => [word, word.replace(/#.*/s, "")]);
  return [...values(line, files), ...named];
}

interface Content {
  texts?: readonly string[];
  /** What a harm calls such a text. */
  where?: string;
  files?: readonly string[];
}

export function secretsIn({ texts = [], where = "the text", files = [] }: Content, cwd: string): Harm[] {
  if (texts.length + files.length === 0) return [];
  const { secretsInFiles, secretsInText } = require("../leaks") as typeof import("../leaks");
  return [...texts.flatMap((text) => secretsInText(text, where)), ...secretsInFiles(files, cwd)];
}

export function sentSecrets(sent: Sent, line: Line): Harm[] {
  return secretsIn({ texts: values(line, sent.texts ?? ""), files: filesOf(sent, line) }, line.cwd);
}

export function sendsInput(sent: Sent, line: Line): boolean {
  const files = filesOf(sent, line);
  return files.length === 0 ? !!sent.readsInput : files.some(isStandardInput);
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
