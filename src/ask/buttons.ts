/** The answers beyond yes and no, for channels that have a few buttons and no keyboard. Pure. */
import type { Choice, Offer } from "./answers";
import type { Request } from "./requests";

type Offered = Pick<Request, "offers" | "gives">;

/** The narrower an answer is, the sooner it gets a button. A lasting rule is the last, as it is the hardest to notice. */
const BY_PREFERENCE: readonly Choice[] = ["rest", "here", "session", "always"];

export function offersThatFit({ offers }: Pick<Request, "offers">, buttons: number = BY_PREFERENCE.length): Offer[] {
  return BY_PREFERENCE.flatMap((choice) => offers.filter((offer) => offer.choice === choice)).slice(0, buttons);
}

export function buttonLabel(choice: Choice, { gives }: Offered): string {
  if (choice === "here") return gives.here?.every(({ refs }) => refs) ? "Allow for branch" : "Allow for target";
  if (choice === "rest") return "Allow script";
  return choice === "always" ? "Always allow" : "Allow for session";
}
