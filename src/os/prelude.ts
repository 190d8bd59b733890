import { has } from "./abilities";
import { firstBytes } from "./quick-files";

const ELF_HEADER_BYTES = 64;
const SEGMENT_COUNT_AT = 56;

/** With the prelude, a binary tells the kernel of two segments: the prelude and the stack. Bun alone has many more. */
export function hasPrelude(binary: string = process.execPath): boolean {
  return has("prelude") && firstBytes(binary, ELF_HEADER_BYTES)[SEGMENT_COUNT_AT] === 2;
}
