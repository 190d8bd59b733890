/**
 * macOS kills a program whose pages differ from the hashes in its signature. Bun signs ad hoc, which takes no key, so
 * after an edit it is enough to hash the pages again. The layouts are those of XNU's loader.h and cs_blobs.h.
 */
import { readFileSync, writeFileSync } from "node:fs";
import { Fault } from "../src/os/errors";

const MACH_O_64 = 0xfeedfacf;
const HEADER_BYTES = 32;
const LC_CODE_SIGNATURE = 0x1d;
const CODE_DIRECTORY = 0xfade0c02;
const SHA_256 = 2;

function signatureOf(file: Buffer): Buffer | undefined {
  for (let left = file.readUInt32LE(16), at = HEADER_BYTES; left > 0; left--, at += file.readUInt32LE(at + 4)) {
    if (file.readUInt32LE(at) === LC_CODE_SIGNATURE) return file.subarray(file.readUInt32LE(at + 8));
  }
  return undefined;
}

/** Changes `file` in place. False unless its signature is a single SHA-256 code directory. */
export function rehashPages(file: Buffer): boolean {
  const signature = signatureOf(file);
  if (signature?.readUInt32BE(8) !== 1) return false;
  const directory = signature.subarray(signature.readUInt32BE(16));
  if (directory.readUInt32BE(0) !== CODE_DIRECTORY || directory[37] !== SHA_256) return false;
  const hashes = directory.subarray(directory.readUInt32BE(16));
  const signed = file.subarray(0, directory.readUInt32BE(32));
  const pageBytes = 2 ** directory.readUInt8(39);
  for (let page = 0; page * pageBytes < signed.length; page++) {
    const bytes = signed.subarray(page * pageBytes, (page + 1) * pageBytes);
    hashes.set(Bun.CryptoHasher.hash("sha256", bytes), page * 32);
  }
  return true;
}

/** The runtime allocates executable memory for its calls into C, so its entitlements are kept. */
const CODESIGN: readonly string[] = ["codesign", "--force", "--sign", "-", "--preserve-metadata=entitlements"];

/** Any other layout is left to `codesign`, which every Mac has. Other systems' programs stay as they are. */
export function renewSignature(path: string): void {
  const file = readFileSync(path);
  if (file.readUInt32LE(0) !== MACH_O_64) return;
  if (rehashPages(file)) {
    writeFileSync(path, file);
    return;
  }
  const env = { ...process.env };
  if (!Bun.which("codesign", { PATH: env.PATH }))
    throw new Fault("the macOS binary has a signature that only codesign can renew: build it on a Mac");
  const { success, stderr } = Bun.spawnSync([...CODESIGN, path], { env });
  if (!success) throw new Fault(`codesign could not sign the macOS binary: ${stderr.toString().trim()}`);
}
