/** Made-up keys, which are put together at run time so that no scanner takes them for real. */

/** The same for the same seed. */
export function randomText(length: number, seed = "shop") {
  const blocks = Array.from({ length: Math.ceil(length / 60) }, (_, index) =>
    new Bun.CryptoHasher("sha512").update(`${seed} ${index}`).digest("base64"),
  );
  return blocks.join("").replace(/[+/=]/g, "").slice(0, length);
}

export const githubToken = (seed?: string) => ["ghp", randomText(36, seed)].join("_");
export const stripeKey = (seed?: string) => ["sk", "live", randomText(24, seed)].join("_");

export function privateKey(type = "RSA ", seed?: string) {
  const edge = (word: string) => `-----${word} ${type}PRIVATE ${"KEY"}-----`;
  return [edge("BEGIN"), ...(randomText(192, seed).match(/.{64}/g) ?? []), edge("END"), ""].join("\n");
}
