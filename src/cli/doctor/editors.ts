import { findRealTool } from "../../shim/real-tool";
import type { Finding } from "./finding";

export function checkEditors(): Finding[] {
  const git = findRealTool("git", []);
  const message = "tollgate also asks when you press Push in an editor that finds git on PATH";
  const fix = `if you do not want that in VS Code, put "git.path": ${JSON.stringify(git)} in its settings`;
  return git ? [{ check: "editors", level: "note", message, fix }] : [];
}
