import { expect, test } from "bun:test";
import fc from "fast-check";
import { batchLine, programLine } from "../../src/os/windows/command-line";
import {
  isAbsolute,
  isBatchFile,
  pathLines,
  programFiles,
  programName,
  searchDirectories,
} from "../../src/os/windows/names";

/** How the C runtime splits a line, after Microsoft's "Parsing C command-line arguments". */
function split(line: string) {
  const words: string[] = [];
  let word: string | undefined;
  let inQuotes = false;
  for (let rest = line; rest; ) {
    const [token = "", slashes] = /^(\\*)"|^[\s\S]/.exec(rest) ?? [];
    rest = rest.slice(token.length);
    if (slashes !== undefined) {
      word = (word ?? "") + "\\".repeat(slashes.length >> 1);
      if (slashes.length % 2) word += '"';
      else if (inQuotes && rest.startsWith('"')) [word, rest] = [`${word}"`, rest.slice(1)];
      else inQuotes = !inQuotes;
    } else if (inQuotes || !/[ \t]/.test(token)) word = (word ?? "") + token;
    else if (word !== undefined) [words[words.length], word] = [word, undefined];
  }
  return word === undefined ? words : [...words, word];
}

/** What `cmd /s /c` makes of its line where `OS` is set: variables are expanded, inside quotes too. */
function expand(line = "") {
  const command = line.replace(/^.*?\/c "(.*)"$/s, "$1");
  return command.replace(/%cd:~,%|%OS%/g, (name) => (name === "%OS%" ? "Windows_NT" : ""));
}

const awkward = (...more: string[]) =>
  fc.array(fc.string({ unit: fc.constantFrom(...'"\\ \t%^&|<>()!,;=aé', "%OS%", "%cd:~,%", ...more) }));

test("a program's name ignores its directory, its case and its extension", () => {
  const names = ["git", "GIT.EXE", "C:\\Program Files\\bin\\Git.exe", "c:/bin/git.CMD", "C:git", "git.exe. "];
  expect(names.map(programName)).toEqual(names.map(() => "git"));
  expect(programName("python3.11")).toBe("python3.11");
});

test("PATH splits at semicolons outside quotes, and an empty entry is not the working directory", () => {
  expect(searchDirectories('C:\\a;;"C:\\b;c";D:\\d e\\;"";')).toEqual(["C:\\a", "C:\\b;c", "D:\\d e\\"]);
  expect(searchDirectories(undefined)).toEqual([]);
});

test("drives, shares and rooted paths are absolute", () => {
  expect(["C:\\a", "c:/a", "\\\\host\\share", "C:a", "bin"].map(isAbsolute)).toEqual([true, true, true, false, false]);
});

test("lookup follows PATHEXT's order and leaves out what needs an interpreter", () => {
  expect(programFiles("npm", ".CMD;.JS;;.EXE;.PS1")).toEqual(["npm.cmd", "npm.exe"]);
  expect(programFiles("npm", undefined)).toEqual(["npm.com", "npm.exe", "npm.bat", "npm.cmd"]);
  expect(programFiles("NPM.CMD", ".EXE")).toEqual(["NPM.CMD"]);
  expect(["npm.CMD", "a.bat", "cmd.exe"].map(isBatchFile)).toEqual([true, true, false]);
});

test("an .exe reads back any arguments", () => {
  const property = fc.property(awkward("\n"), (args) => {
    expect(split(programLine("C:\\a b\\git.exe", args))).toEqual(["C:\\a b\\git.exe", ...args]);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test("the program behind a .cmd reads back any arguments, and cmd sees no operator in them", () => {
  const property = fc.property(awkward(), (args) => {
    const command = expand(batchLine("C:\\R&D %OS%\\npm.cmd", args));
    expect(command.replace(/"[^"]*"/g, "")).not.toMatch(/[&|<>^()"]/);
    expect(split(command)).toEqual(["C:\\R&D %OS%\\npm.cmd", ...args]);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test("cmd is told to skip AutoRun and to leave exclamation marks alone", () => {
  expect(batchLine("C:\\npm.cmd", ["i", "x@^1", "5%"])).toBe(
    'cmd.exe /d /e:on /v:off /s /c ""C:\\npm.cmd" i "x@^1" "5%%cd:~,%""',
  );
});

test("a .cmd is never given a line break", () => {
  for (const arg of ["a\nb", "a\r"]) expect(batchLine("C:\\npm.cmd", [arg])).toBeUndefined();
});

test("the PATH lines keep a directory's name as text", () => {
  const lines = pathLines("C:\\O'Neil & $on\\bin");
  expect(lines).toContain("$env:Path = 'C:\\O''Neil & $on\\bin;' + $env:Path");
  expect(lines).toContain('set "PATH=C:\\O\'Neil & $on\\bin;%PATH%"');
});
