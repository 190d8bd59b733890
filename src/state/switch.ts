/**
 * The two global off switches, `tollgate off` and TOLLGATE=off. The pass-through loads this, so it must not need
 * node:fs.
 */
import { inHome } from "./home";

/** Exists while `tollgate off` holds. */
export function offFile(): string {
  return inHome("off");
}

export function isOffByVariable(value: string | undefined = process.env.TOLLGATE): boolean {
  return value === "off";
}
