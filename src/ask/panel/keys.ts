/** What a terminal sends, taken apart: keys in any of their encodings, pastes, and what is no key at all. */
import { CONTROL, CSI, ESC, pattern, STRING, toBytes, unfinished } from "./sequences";

export const PASTE_START: string = `${CSI}200~`;
const PASTE_END: string = `${CSI}201~`;

export interface Input {
  /** `report`: the terminal's reply to a query of the program. `noise`: the mouse, a key's release, a modifier alone. */
  kind: "key" | "paste" | "report" | "noise";
  /** As received, in Latin-1. */
  bytes: string;
  /** What a plain terminal sends for the key, if that is one character; what was pasted. */
  text: string;
}

const TOKEN = pattern(
  String.raw`\e\[M[^]{3}|${CONTROL}|${STRING}|\eO[@-~]|\e[ -~]|\r\n|[\xc2-\xf4][\x80-\xbf]*|[^]`,
  "y",
);
const MOUSE = pattern(String.raw`^\e\[(?:M...|<?[\d;]+[Mm])$`, "s");
const REPORT = pattern(String.raw`^\e(?:[\]P_^X].|\[[?>=]|\[[IO]$|\[[\d;]*(?:[Rnt]|\$y)$)`, "s");
const KITTY_KEY = pattern(String.raw`^\e\[(\d+)(?::(\d*)(?::[\d:]*)?)?(?:;(\d*)(?::(\d)\d*)?(?:[;:][\d;:]*)?)?u$`);
const XTERM_KEY = pattern(String.raw`^\e\[27;(\d+);(\d+)~$`);
const RELEASE = pattern(String.raw`^\e\[[\d:]*;\d*:3`);

const [SHIFT_AND_LOCKS, CTRL] = [0b11000001, 0b100];
const [FIRST_FUNCTION_KEY, KEYPAD_ENTER, FIRST_MODIFIER, LAST_MODIFIER] = [57344, 57414, 57441, 57454];

function character(code: number, modifiers: number): string {
  const held = (modifiers - 1) & ~SHIFT_AND_LOCKS;
  if (code === KEYPAD_ENTER) return "\r";
  if (code >= FIRST_FUNCTION_KEY) return "";
  if (held === CTRL) return String.fromCharCode(code & 0x1f);
  return held === 0 ? String.fromCharCode(code) : "";
}

function classify(bytes: string): Input {
  const key = (text: string): Input => ({ kind: "key", bytes, text });
  if (!bytes.startsWith(ESC)) return key(/^[\r\n]/.test(bytes) ? "\r" : toBytes(bytes).toString());
  if (REPORT.test(bytes)) return { kind: "report", bytes, text: "" };
  // With Shift held, kitty's protocol gives the key and then the character that Shift makes of it.
  const [, kittyKey, shifted, kittyModifiers] = KITTY_KEY.exec(bytes) ?? [];
  const kittyCode = shifted || kittyKey;
  const [, modifiers = kittyModifiers, code = kittyCode] = XTERM_KEY.exec(bytes) ?? [];
  const isModifier = Number(code) >= FIRST_MODIFIER && Number(code) <= LAST_MODIFIER;
  if (MOUSE.test(bytes) || RELEASE.test(bytes) || isModifier) return { kind: "noise", bytes, text: "" };
  if (code) return key(character(Number(code), Number(modifiers || 1)));
  return key(bytes === `${ESC}OM` ? "\r" : "");
}

/** `rest` is the start of a sequence or a paste, and belongs in front of the next bytes. */
export function decode(bytes: string): { inputs: Input[]; rest: string } {
  const inputs: Input[] = [];
  const end = bytes.length - unfinished(bytes).length;
  let at = 0;
  while (at < end) {
    TOKEN.lastIndex = at;
    const token = TOKEN.exec(bytes)?.[0] ?? "";
    if (token === PASTE_START) {
      const close = bytes.indexOf(PASTE_END, at);
      if (close < 0) break;
      const text = bytes.slice(at + token.length, close);
      inputs.push({ kind: "paste", bytes: `${PASTE_START}${text}${PASTE_END}`, text });
    } else inputs.push(classify(token));
    at += inputs.at(-1)?.bytes.length ?? 0;
  }
  return { inputs, rest: bytes.slice(at) };
}
