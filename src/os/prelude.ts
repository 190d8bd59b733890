import { firstBytes } from "./quick-files";

const ELF_HEADER_BYTES = 64;
const ELF_FIRST_BYTE = 0x7f;
const SEGMENT_COUNT_AT = 56;

/** With the prelude, a binary tells the kernel of two segments: the prelude and the stack. Bun alone has many more. */
export function hasPrelude(binary: string): boolean {
  const header = firstBytes(binary, ELF_HEADER_BYTES);
  return header[0] === ELF_FIRST_BYTE && header[SEGMENT_COUNT_AT] === 2;
}
