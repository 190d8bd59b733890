import type { Call } from "../recognise/vocabulary";

/** tollgate's commands that only a person may run. Where an option is named, that holds only with the option. */
const FOR_PEOPLE: readonly (readonly [command: string, option?: string])[] = [
  ["allow"],
  ["approve"],
  ["clear-logs"],
  ["install", "--preset"],
  ["off"],
  ["pause"],
  ["phone"],
  ["popup"],
  ["rules", "--remove"],
  ["setup"],
  ["trust"],
  ["uninstall"],
  ["untrust"],
  ["watch"],
];

export function isForPeople({ tool, args }: Call): boolean {
  if (!tool.startsWith("tollgate") || args.some((arg) => ["--help", "-h", "--dry-run"].includes(arg))) return false;
  const name = args.find((arg) => !arg.startsWith("-"));
  return FOR_PEOPLE.some(([command, option = ""]) => command === name && args.some((arg) => arg.startsWith(option)));
}
