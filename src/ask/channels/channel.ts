import type { Config } from "../../policy/config";
import type { Choice, Request } from "../requests";

export interface Situation {
  notify: Config["notify"];
  /** The shim's own terminal shows the question. */
  onTerminal: boolean;
  /** The shim leads that terminal's session itself, as under lazygit, so nobody may ever see it. */
  hiddenTerminal: boolean;
  /** A live `tollgate run` shows the question. */
  onRun: boolean;
  /** Another shim is already waiting for the same request. */
  joined: boolean;
}

export interface Channel {
  name: string;
  /** After how many milliseconds it joins in. Undefined if it cannot show the question. */
  joinsAfter(situation: Situation): number | undefined;
  /**
   * Shows the request until `signal` aborts. Gives the person's choice, or nothing if there is none or it comes through
   * the queue. Absent where another process does the showing.
   */
  show?(request: Request, signal: AbortSignal, situation: Situation): Promise<Choice | undefined>;
}
