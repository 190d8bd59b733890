/** Unpacks the archives that packages and releases are sent as. The libraries are loaded only when one is met. */

export interface Entry {
  path: string;
  data: Uint8Array;
}

const ZIP = /\.(?:zip|whl|jar|nupkg|vsix)$/i;
const COMPRESSED_TAR = /\.(?:tgz|tar\.gz|crate)$/i;
const TAR = /\.(?:tar|gem)$/i;

export function isArchive(path: string): boolean {
  return [ZIP, COMPRESSED_TAR, TAR].some((ending) => ending.test(path));
}

function unzip(data: Uint8Array, mostBytes: number): Entry[] {
  const { unzipSync } = require("fflate") as typeof import("fflate");
  let bytes = 0;
  const files = unzipSync(data, {
    filter({ originalSize }) {
      bytes += originalSize;
      if (bytes > mostBytes) throw new RangeError("the archive is too large");
      return true;
    },
  });
  return Object.entries(files).map(([path, content]) => ({ path, data: content }));
}

/** Throws if the archive is damaged, or has more than `mostBytes` in it. */
export function unpack({ path, data }: Entry, mostBytes: number): Entry[] {
  if (ZIP.test(path)) return unzip(data, mostBytes);
  const { gunzipSync } = require("node:zlib") as typeof import("node:zlib");
  const { parseTar } = require("nanotar") as typeof import("nanotar");
  const tar = COMPRESSED_TAR.test(path) ? gunzipSync(data, { maxOutputLength: Math.max(mostBytes, 1) }) : data;
  // nanotar reads from the start of the underlying buffer, so it gets a copy of its own.
  return parseTar(new Uint8Array(tar)).flatMap(({ name, data }) => (data ? [{ path: name, data }] : []));
}
