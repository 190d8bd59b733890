import { type Config, isOn, value } from "./config";

/** git's prices for turning what was typed into a command's name, and the most that it pays. */
const SWAP = 0;
const INSERT = 1;
const REPLACE = 2;
const DELETE = 3;
const LIMIT = 5;

/** The command that git would run in place of an unknown one. `prompt` counts: git's question names no remote. */
export function correct(typo: string, candidates: readonly string[], config: Config): string | undefined {
  if (!isOn(config, "help.autocorrect") || /^(never|show)$/.test(value(config, "help.autocorrect") ?? "")) return;
  // For the beginning of a common command, git only lists suggestions.
  if ("push".startsWith(typo)) return;
  const priced = [...new Set(candidates)].map((name) => ({ name, price: distance(typo, name) }));
  const [best, second] = priced.sort((a, b) => a.price - b.price);
  return best && best.price <= LIMIT && best.price !== second?.price ? best.name : undefined;
}

function distance(typo: string, name: string): number {
  if ((typo.length - name.length) * DELETE > LIMIT) return LIMIT + 1;
  const table: number[][] = [];
  const at = (i: number, j: number) => table[i]?.[j] ?? Infinity;
  for (let i = 0; i <= typo.length; i++) {
    const row: number[] = [];
    table.push(row);
    for (let j = 0; j <= name.length; j++) {
      const swapped = typo[i - 1] === name[j - 2] && typo[i - 2] === name[j - 1];
      row.push(
        Math.min(
          i + j === 0 ? 0 : Infinity,
          at(i - 1, j - 1) + (typo[i - 1] === name[j - 1] ? 0 : REPLACE),
          swapped ? at(i - 2, j - 2) + SWAP : Infinity,
          at(i - 1, j) + DELETE,
          at(i, j - 1) + INSERT,
        ),
      );
    }
  }
  return at(typo.length, name.length);
}
