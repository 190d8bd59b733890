/**
 * macOS kills a program whose pages differ from the hashes in its signature. Bun signs ad hoc, which takes no key, so
 * after an edit it is enough to hash the pages again. The layouts are those of XNU's loader.h and cs_blobs.h.
 */
const MACH_O_64 = 0xfeedfacf;
const HEADER_BYTES = 32;
const LC_CODE_SIGNATURE = 0x1d;
const CODE_DIRECTORY = 0xfade0c02;
const SHA_256 = 2;

function signatureOf(file: Buffer): Buffer {
  for (let left = file.readUInt32LE(16), at = HEADER_BYTES; left > 0; left--, at += file.readUInt32LE(at + 4)) {
    if (file.readUInt32LE(at) === LC_CODE_SIGNATURE) return file.subarray(file.readUInt32LE(at + 8));
  }
  throw new Error("Bun left the macOS binary unsigned");
}

/** Changes `file` in place. Other systems' programs stay as they are. */
export function renewSignature(file: Buffer): void {
  if (file.readUInt32LE(0) !== MACH_O_64) return;
  const signature = signatureOf(file);
  const directory = signature.subarray(signature.readUInt32BE(16));
  if (signature.readUInt32BE(8) !== 1 || directory.readUInt32BE(0) !== CODE_DIRECTORY || directory[37] !== SHA_256)
    throw new Error("the macOS binary's signature is not a single SHA-256 code directory");
  const hashes = directory.subarray(directory.readUInt32BE(16));
  const signed = file.subarray(0, directory.readUInt32BE(32));
  const pageBytes = 2 ** directory.readUInt8(39);
  for (let page = 0; page * pageBytes < signed.length; page++) {
    const bytes = signed.subarray(page * pageBytes, (page + 1) * pageBytes);
    hashes.set(Bun.CryptoHasher.hash("sha256", bytes), page * 32);
  }
}
