import type { World } from "../recognise/vocabulary";
import { findRealTool } from "./real-tool";

/** The machine as the grammars see it, with the real git behind it. Loaded on first use. */
export const world: World = {
  git: (args, call, timeoutMs) => loadWorld().git(args, call, timeoutMs),
  readFile: (path) => loadWorld().readFile(path),
  list: (directory) => loadWorld().list(directory),
};

function loadWorld(): World {
  const { realWorld } = require("../recognise/real-world") as typeof import("../recognise/real-world");
  return realWorld(() => findRealTool("git", []));
}
