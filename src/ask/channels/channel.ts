import type { Config } from "../../policy/config";
import type { Caller } from "../../state/caller";
import type { Choice, Request } from "../requests";

export interface Situation {
  caller: Caller;
  notify: Config["notify"];
  /** The shim's own terminal shows the question. */
  onTerminal: boolean;
  /** The shim leads that terminal's session itself, as under lazygit, so nobody may ever see it. */
  hiddenTerminal: boolean;
  /** A live `tollgate run` shows the question. */
  onRun: boolean;
  /** Another shim is already waiting for the same request. */
  joined: boolean;
  /** The request's id. Absent where the question is only where one would appear. */
  id?: string;
  /** For `joinsAfter`: a channel earlier in the list shows it. */
  shownElsewhere?: boolean;
}

export interface Channel {
  name: string;
  /** After how many milliseconds it joins in. Undefined if it cannot show the question. */
  joinsAfter(situation: Situation): number | undefined;
  /**
   * Where showing can fail: whether the question got there, which must be known within seconds. Only then does the
   * channel count as showing it. `show` follows either way.
   */
  deliver?(request: Request, signal: AbortSignal, situation: Situation): Promise<boolean>;
  /**
   * Shows the request until `signal` aborts. Gives the person's choice, or nothing if there is none or it comes through
   * the queue. The long wait lasts only until it returns. Absent where another process does the showing.
   */
  show?(request: Request, signal: AbortSignal, situation: Situation): Promise<Choice | undefined>;
}
