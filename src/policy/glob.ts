/** `*` is any text, `/` included, and `?` one character. Nothing else is special, so no glob can take long. */
export function matchesGlob(glob: string, text: string): boolean {
  const flatten = (value: string): string => value.replaceAll("/", "\u2215");
  const plain = glob.replace(/[\\[\]{}!]/g, "\\$&").replace(/\*+/g, "*");
  return new Bun.Glob(flatten(plain)).match(flatten(text));
}
