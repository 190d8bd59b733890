import { findRealTool } from "../../shim/real-tool";
import type { Finding } from "./finding";

export function checkEditors(): Finding[] {
  const git = findRealTool("git", []);
  const message = "an editor that finds git on PATH asks about its own push button too";
  const fix = `to exempt VS Code's, put "git.path": ${JSON.stringify(git)} in its settings`;
  return git ? [{ check: "editors", level: "note", message, fix }] : [];
}
