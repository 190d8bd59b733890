const matchers = new Map<string, (text: string) => boolean>();

function compile(glob: string): (text: string) => boolean {
  const pieces = glob.split(/[*?]+/);
  if (pieces.length === 1) return (text) => text === glob;
  const flatten = (value: string): string => value.replaceAll("/", "\u2215");
  const whole = new Bun.Glob(flatten(glob.replace(/[\\[\]{}!]/g, "\\$&").replace(/\*+/g, "*")));
  // Thousands of rules may meet thousands of refs, and most pairs fail on the plain text alone.
  const telling = pieces.filter(Boolean).reverse();
  return (text) => telling.every((piece) => text.includes(piece)) && whole.match(flatten(text));
}

/** `*` is any text, `/` included, and `?` one character. Nothing else is special, so no glob can take long. */
export function globMatcher(glob: string): (text: string) => boolean {
  return matchers.getOrInsertComputed(glob, compile);
}

export function matchesGlob(glob: string, text: string): boolean {
  return globMatcher(glob)(text);
}

/** A pattern id matches in any case, so that a rule for `Git-Push` is not silently void. */
export function matchesId(glob: string, id: string): boolean {
  return matchesGlob(glob.toLowerCase(), id.toLowerCase());
}
