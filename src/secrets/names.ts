/** What the name of a variable, a setting or an option says about its value. */

const SECRET_WORD =
  /^(?:pass|pw|creds?|auth|authorization|otp|totp|pin|pat|jwt|bearer|cookie|salt|sig|signature|dsn)$|(?:passw(?:or)?d|passphrase|pwd|(?:db|require|store|key)pass|masterauth|secrets?|token|credentials?|(?:api|access|secret|private)key)$/;
const SECRET_PHRASE = /(?:connection string|encrypted value)$/;
/** These names contain the word `key`, but hold no credential. */
const OTHER_KEY =
  /\b(?:public|pub|publishable|anon|site|primary|foreign|partition|sort|range|cache|idempotency|object|s3|tag|parameter|host|project|storage|row|routing) key\b/;
/** A name that ends so says something about a secret, as `TOKEN_FILE` does, and does not hold one. */
const DESCRIBES =
  /^(?:file|path|dir|id|ids|arn|name|names|ref|url|uri|endpoint|host|domain|user|username|email|stdin|env|type|mode|method|provider|scope|header|prefix|length|size|count|limit|ttl|timeout|expiry|expires|version|algorithm|enabled|required|policy|helper|fingerprint|address)$/;

/** `stripe.secretKey` gives `stripe`, `secret` and `key`. */
export function wordsOf(name: string): string[] {
  return (name.match(/[A-Z]?[a-z]+\d*|[A-Z]+(?![a-z])\d*/g) ?? []).map((word) => word.toLowerCase());
}

export function isSecretName(name: string): boolean {
  const words = wordsOf(name);
  if (DESCRIBES.test(words.at(-1) ?? "")) return false;
  const phrase = words.join(" ");
  const isKey = words.lastIndexOf("key") > 0 && !OTHER_KEY.test(phrase);
  return isKey || SECRET_PHRASE.test(phrase) || words.some((word) => SECRET_WORD.test(word.replace(/\d{1,3}$/, "")));
}
