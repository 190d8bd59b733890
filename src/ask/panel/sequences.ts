/** The grammar of what terminals and programs send each other. It is matched on bytes, read as Latin-1. */

export const ESC = "\x1b";
export const CSI: string = `${ESC}[`;

/** In these patterns `\e` is the escape character. */
export function pattern(source: string, flags = ""): RegExp {
  return new RegExp(source.replaceAll("\\e", ESC), flags);
}

const STRING_BODY = String.raw`\e[\]P_^X][^\x07\x18\x1a\e]*`;

export const STRING: string = String.raw`${STRING_BODY}(?:\x07|\e\\)`;
export const CONTROL: string = String.raw`\e\[[0-?]*[ -/]*[@-~]`;

const OPEN_STRING = pattern(String.raw`^${STRING_BODY}\e?$`);
const OPEN_SEQUENCE = pattern(String.raw`^\e(?:\[[0-?]*)?[ -/]*$`);
const OPEN_CHARACTER = /(?:[\xc2-\xdf]|[\xe0-\xef][\x80-\xbf]?|[\xf0-\xf4][\x80-\xbf]{0,2})$/;

/** The end of `bytes`, if it is only the start of a sequence or of a UTF-8 character; else "". */
export function unfinished(bytes: string): string {
  const last = bytes.lastIndexOf(ESC);
  if (last >= 0) {
    // A last escape character may be half of a string's terminator.
    const start = last === bytes.length - 1 ? Math.max(bytes.lastIndexOf(ESC, last - 1), 0) : last;
    if (OPEN_STRING.test(bytes.slice(start))) return bytes.slice(start);
    if (OPEN_SEQUENCE.test(bytes.slice(last))) return bytes.slice(last);
  }
  return OPEN_CHARACTER.exec(bytes.slice(-3))?.[0] ?? "";
}

export function toBytes(latin1: string): Buffer {
  return Buffer.from(latin1, "latin1");
}
