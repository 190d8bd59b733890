/** Two of the ways to switch off. The pass-through loads this, so it needs no node:fs. */
import { inHome } from "./home";

/** Exists while `tollgate off` holds. */
export function offFile(): string {
  return inHome("off");
}

export function isOffByVariable(value: string | undefined = process.env.TOLLGATE): boolean {
  return value === "off";
}
