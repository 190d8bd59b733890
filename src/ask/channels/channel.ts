import type { Config } from "../../policy/config";
import type { Caller } from "../../state/caller";
import type { TypedAnswer } from "../answers";
import type { Request } from "../requests";

export interface ChannelContext {
  caller: Caller;
  notify: Config["notify"];
  /** The shim's own terminal shows the question. */
  onTerminal: boolean;
  /** A program such as lazygit made that terminal for this one command, so the person may be unable to type there. */
  hiddenTerminal: boolean;
  /** A live `tollgate run` shows the question. */
  onRun: boolean;
  /** Another shim is already waiting for the same request. */
  joined: boolean;
  /** The request's id. It is absent when the caller only wants to know where a question would appear. */
  id?: string;
  /** A channel that comes earlier in the list already shows the question. */
  shownElsewhere?: boolean;
}

/** How far a remote channel has got. Its first attempt, `connecting`, must end within seconds. */
export type Progress = "connecting" | "retrying" | "showing";

export interface Channel {
  name: string;
  /** It counts as showing the question only once it has reported that. */
  isRemote?: boolean;
  /** After how many milliseconds it joins in. Undefined if it cannot show the question. */
  joinsAfter(situation: ChannelContext): number | undefined;
  /**
   * Shows the request until `signal` aborts. Gives the person's answer, or nothing if they gave none or it comes
   * through the queue. Throws if the question cannot be shown. Absent where another process does the showing.
   */
  show?(
    request: Request,
    signal: AbortSignal,
    situation: ChannelContext,
    report: (progress: Progress) => void,
  ): Promise<TypedAnswer | undefined>;
}
