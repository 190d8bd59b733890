/** Finds the arguments that a table marks as secret. */
import { among } from "../tools/options";
import type { Call } from "../vocabulary";
import { lineOf } from "./engine";
import type { Line, Secrets, Table, Token } from "./format";
import { mayBe, wordsAfter } from "./match";

/** An argument, and the position from which it is a secret. */
type Place = [index: number, start: number];

const SETTING_NAME = /^[\w.][\w.-]*(=(?=[^=])|:(?=[^/]))/;

function whole({ index, offset = 0 }: Token): Place {
  return [index, offset];
}

function afterName({ index, offset = 0, text }: Token): Place {
  return [index, offset + (SETTING_NAME.exec(text)?.[0].length ?? 0)];
}

function valuesOf({ tokens }: Line, options = ""): Token[] {
  let option = "";
  return tokens.filter(({ kind, text }) => {
    if (kind === "option") option = text;
    return kind === "value" && among(option, options);
  });
}

function placesOf(secrets: Secrets, line: Line): Place[] {
  const after = (commands: string | undefined): Token[] =>
    (commands ? wordsAfter(line, commands) : []).filter(({ text }) => !among(text, secrets.except ?? ""));
  return [
    ...[...valuesOf(line, secrets.options), ...after(secrets.after)].map(whole),
    ...[...valuesOf(line, secrets.settings), ...after(secrets.settingsAfter)].map(afterName),
  ];
}

export function secretPlaces(call: Call, table: Table): Place[] {
  if (!table.secrets) return [];
  const line = lineOf(call, table);
  const applying = table.secrets.filter(({ only }) => only === undefined || mayBe(line, only, true));
  // An option that holds a secret takes a value, whether or not the table's syntax says so.
  const secret = applying.flatMap(({ options = "", settings = "" }) => `${options} ${settings}`.split(/\s+/));
  const { valued = "", attached = "", lists = "" } = table.options ?? {};
  const unlisted = secret.filter((option) => !among(option, `${attached} ${lists}`));
  const withValues = lineOf(call, { ...table, options: { ...table.options, valued: [valued, ...unlisted].join(" ") } });
  return applying.flatMap((secrets) => placesOf(secrets, withValues));
}
