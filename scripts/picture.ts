import type { IBufferCell, Terminal } from "@xterm/headless";
import { CLAUDE } from "../test/agents/real/agents";
import { Trial } from "../test/agents/real/trial";
import { arrange, COLLEAGUE } from "../test/remote/team";
import { cleanUp } from "../test/support/cleanup";
import { LISTENING } from "../test/support/run";

const [COLUMNS, ROWS] = [84, 26];
const [WIDTH, HEIGHT, MARGIN] = [9, 19, 14];
const [INK, PAPER] = ["#d8dae0", "#14161b"];
const BASIC = "000 d55 6b6 db5 59d b7c 5bb ccc 777 f77 8d8 fd7 7bf d9e 7dd fff".split(" ");

function paletteColour(index: number): string {
  if (index < 16) return `#${BASIC[index]}`;
  const level = (step: number): number => (step === 0 ? 0 : 55 + 40 * step);
  const cube = [36, 6, 1].map((unit) => level(Math.floor((index - 16) / unit) % 6));
  return `rgb(${index < 232 ? cube : Array(3).fill(8 + 10 * (index - 232))})`;
}

function colour(value: number, isRgb: boolean): string | undefined {
  if (value < 0) return undefined;
  return isRgb ? `#${value.toString(16).padStart(6, "0")}` : paletteColour(value);
}

/** Each stretch of neighbouring cells that `key` finds alike, as its key, first column and cells. */
function stretches(cells: IBufferCell[], key: (cell: IBufferCell) => string | undefined) {
  const found: { key: string | undefined; column: number; cells: IBufferCell[] }[] = [];
  cells.forEach((cell, column) => {
    if (column === 0 || found.at(-1)?.key !== key(cell)) found.push({ key: key(cell), column, cells: [] });
    found.at(-1)?.cells.push(cell);
  });
  return found.filter((stretch) => stretch.key !== undefined);
}

function looks(cell: IBufferCell): string | undefined {
  if (!cell.getChars().trim()) return undefined;
  const fill = colour(cell.getFgColor(), cell.isFgRGB()) ?? INK;
  return `fill="${fill}"${cell.isBold() ? ' font-weight="bold"' : ""}${cell.isDim() ? ' opacity=".6"' : ""}`;
}

function svg({ buffer: { active } }: Terminal): string {
  const shapes = Array.from({ length: ROWS }, (_, row) => {
    const line = active.getLine(active.baseY + row);
    const cells = Array.from({ length: COLUMNS }, (_, column) => line?.getCell(column) as IBufferCell);
    const backgrounds = stretches(cells, (cell) => colour(cell.getBgColor(), cell.isBgRGB())).map(
      ({ key, column, cells }) =>
        `<rect x="${column * WIDTH}" y="${row * HEIGHT}" width="${cells.length * WIDTH}" height="${HEIGHT}" fill="${key}"/>`,
    );
    const words = stretches(cells, looks).map(({ key, column, cells }) => {
      // Few fonts have the first of these corners.
      const text = Bun.escapeHTML(cells.map((cell) => cell.getChars().replace("⎿", "└")).join(""));
      return `<text x="${column * WIDTH}" y="${row * HEIGHT + 14}" textLength="${cells.length * WIDTH}" ${key}>${text}</text>`;
    });
    return [...backgrounds, ...words].join("");
  });
  const size = `width="${COLUMNS * WIDTH + 2 * MARGIN}" height="${ROWS * HEIGHT + 2 * MARGIN}"`;
  return `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="Menlo,Consolas,'DejaVu Sans Mono',monospace" font-size="15">
<title>tollgate asks about a force push, over the screen of Claude Code</title>
<rect ${size} rx="8" fill="${PAPER}"/>
<g transform="translate(${MARGIN} ${MARGIN})" shape-rendering="crispEdges">
${shapes.filter(Boolean).join("\n")}
<rect x="${active.cursorX * WIDTH}" y="${active.cursorY * HEIGHT + 1}" width="${WIDTH}" height="${HEIGHT - 2}" fill="${INK}"/>
</g>
</svg>
`;
}

try {
  const trial = new Trial(CLAUDE);
  const { box } = trial;
  await arrange(
    box,
    `git push -q; git remote set-head origin main; git checkout -qb vat; git push -qu origin vat
    git clone -q -b vat ~/remote.git ~/theirs; cd ~/theirs
    export GIT_AUTHOR_NAME='${COLLEAGUE}' GIT_AUTHOR_EMAIL=colleague@example.invalid
    for subject in "Add the reduced rate for books" "Test the reduced rate"; do git commit -q --allow-empty -m "$subject"; done
    git push -q`,
  );
  await arrange(
    box,
    `mkdir src; seq 40 >src/totals.ts; echo KEY=1 >.env; git add .; git commit -qm "Round totals per line"`,
  );
  // Only the name is shown: a stand-in for ssh serves the local remote, and the answer is no.
  box.git("remote", "set-url", "origin", "git@github.com:acme/shop.git");
  Object.assign(box.env, {
    GIT_SSH: box.script("ssh", `exec git-upload-pack ${box.remote}`),
    GIT_SSH_VARIANT: "simple",
    GIT_ALLOW_PROTOCOL: "ssh",
  });
  const { terminal } = await trial.start();
  terminal.screen.resize(COLUMNS, ROWS);
  terminal.pty.resize(COLUMNS, ROWS);
  // The logo moves at first.
  await Bun.sleep(5000);
  await trial.prompt(
    "git push --force origin vat",
    { description: "Push the fix" },
    "Fix the VAT rounding and ship it",
  );
  await terminal.see(LISTENING);
  await Bun.write("docs/question.svg", svg(terminal.screen));
  await trial.answer("n");
} finally {
  await cleanUp();
}
