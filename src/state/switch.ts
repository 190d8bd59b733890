import { remove, writeAtomically } from "../os/files";
import { isPresent } from "../os/quick-files";
import { inHome } from "./home";

export function isOff(): boolean {
  return isPresent(inHome("off"));
}

export function switchOff(): void {
  writeAtomically(inHome("off"), "");
}

export function switchOn(): void {
  remove(inHome("off"));
}
