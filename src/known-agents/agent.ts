/**
 * Everything that tollgate knows about one coding agent. The pass-through loads the descriptors for their markers, so they
 * import no library. What needs one, such as reading a payload or a settings file, is handed to them.
 */

type Variable = (name: string) => string | undefined;

/** How an agent's processes are recognised. */
export interface Identity {
  /** The name in `tollgate hook <name>` and in the audit log. */
  name: string;
  /** The variables that it sets for the commands that it runs. */
  markers: readonly string[];
  /** The markers whose value names one run of the agent. */
  sessionMarkers: readonly string[];
  /** Matches the program or script of its process. */
  program: RegExp;
  /**
   * Whether a process with these variables is one of the user's hooks or a status line. It must be false for the model's
   * commands and for MCP servers, which act for the model. It is absent where they cannot be told apart.
   */
  isUsersHook?(variable: Variable): boolean;
}

/** The JSON that an agent gives its hook. A path is keys joined by dots. A part of the wrong type throws. */
export interface Payload {
  text(path: string): string;
  /** Gives undefined if the text is missing, null or empty. */
  optionalText(path: string): string | undefined;
  /** Gives an empty object if it is missing. */
  fields(path: string): Record<string, unknown>;
  /** Gives whatever is there, and never throws. */
  peek(path: string): unknown;
}

interface Origin {
  /** It is absent if the agent does not say. */
  cwd?: string;
  session?: string;
}

/** A shell line that an agent is about to run. */
export interface LineRequest extends Origin {
  line: string;
  /** The agent may run it in another directory without saying so. */
  cwdUnknown?: boolean;
  powerShell?: boolean;
}

export interface McpRequest extends Origin {
  mcp: {
    name: string;
    /** The names of the server and the tool, where the agent gives them apart. */
    parts?: [server: string, tool: string];
    /** The server's URL or command line, from an agent that gives this in place of its name. */
    address?: string;
    input: Record<string, unknown>;
  };
  /** The agent's id for this very call. */
  id?: string;
  /** The agent reports that it has made the call. */
  isOver?: boolean;
}

export type HookRequest = LineRequest | McpRequest;

/** One place in an agent's settings where it is told to run the hook. */
export interface Handler {
  event: string;
  /** Alternatives that name tools, in which `.*` is the only wildcard. */
  matcher?: string;
  seconds: number;
}

/** Settings in JSON, to which tollgate adds entries. */
export interface JsonSettings {
  /** What the file needs beside `hooks`. */
  required?: Readonly<Record<string, number>>;
  /** The first is the one for shell lines. Changing a handler makes Codex ask its user to trust the hook again. */
  handlers: readonly Handler[];
  /** The event before an MCP call. */
  mcpEvent: string;
  /** The unit of a `timeout`, in milliseconds. */
  unitMs: number;
  entry(handler: Handler, command: string): object;
}

/** A hook that an agent's settings hold. */
export interface Registered {
  hook: { command: string; timeout?: number; timeoutSec?: number; statusMessage?: unknown };
  matcher?: string;
  /** Its place in the event's list, and in its group. */
  position: [number, number];
}

/** Gives the value under these keys of a JSON or TOML file, or undefined if there is none. */
export type Setting = (file: string, ...keys: string[]) => unknown;

/** A place in an agent's settings that lists MCP servers by their names. */
interface ServerList {
  file: string;
  keys: readonly string[];
  /** It holds for one project only. */
  isProjects?: boolean;
}

/** The circumstances in which an agent would be started. */
export interface Installation {
  /** The canonical directory that it would be started in. */
  here: string;
  setting: Setting;
  /** tollgate's entries in its settings. */
  entries: readonly Registered[];
}

/** Why an agent would not run a hook that is registered. */
export interface Obstacle {
  /** The rest of a sentence that starts with the agent's name. */
  problem: string;
  fix: string;
  /** The agent asks about it by itself at its next start. */
  isUndecided?: boolean;
}

/** What a hook can find out about the shell that will run a line. */
interface ShellFacts {
  request: LineRequest;
  /** The directory of the shims. */
  shims: string;
  /** An entry of PATH that stands for whatever the start-up files of a login shell do to the rest. */
  afterLogin: string;
  /** Starts a login shell, and gives its PATH. */
  loginPath(): string | undefined;
  /** Gives the command line of the agent's own process. */
  commandLine(): string | undefined;
}

/** The agent's own permission dialog, as a way to reach a person. */
export interface Dialog {
  /** It is true only where a person is certainly there, and where the agent would itself ask or allow. */
  isAttended(payload: Payload): boolean;
  /** The settings for this directory have something that can answer in the person's place. */
  mayAnswerItself(directory: string, setting: Setting): boolean;
  /** Gives the reply that shows `text`. After a yes, the command `first` runs before the line that the model gave. */
  ask(text: string, payload: Payload, first?: string): object;
  /** The event after an MCP call. */
  afterMcp: string;
}

export interface Agent extends Identity {
  /** Other names that `hook` and `install --agents` take, and that its program may have. */
  aliases: readonly string[];
  /** It is an editor, so `setup` does not offer to start it under `tollgate run`. */
  isEditor?: boolean;
  /** What `tollgate run` puts before its arguments, so that its commands keep the PATH that it was started with. */
  keepPath?: readonly string[];

  /** Where the agent keeps its files. */
  directory(): string;
  /** The file in that directory which registers the hook. */
  file: string;
  /** What goes into that file: entries, or the source of a plugin. */
  registration: JsonSettings | ((command: string, shims: string) => string);
  /** What the user has to do before the hook works. */
  activation?: string;
  /** It follows what the agent's own source does. */
  obstacle?(installation: Installation): Obstacle | undefined;
  /** Where the MCP servers for this project are defined. The first list that has a name decides. */
  serverLists(project: string): ServerList[];

  /** Whether a payload is this agent's, although it came to the hook of another. */
  isSender?(payload: Payload): boolean;
  /** Puts the shims on the PATH of the agent's commands, if the payload is the occasion for that. */
  addShimsToPath?(payload: Payload, shims: string): void;
  /** Gives undefined for an event that starts neither a shell line nor an MCP call. */
  read(payload: Payload): HookRequest | undefined;
  /** Lists what the agent's shell may have before the hook's own PATH. An empty text stands for nothing. */
  pathFronts?(shell: ShellFacts): string[];
  refusal(reason: string): object;
  /** Gives the reply that tells the model `text`, and leaves the decision to the agent. */
  remark?(text: string): object;
  /** The reply that leaves the decision to the agent, where silence does not. */
  noOpinion?: object;
  dialog?: Dialog;
}

export function settingsFile({ directory, file }: Agent): string {
  return `${directory()}/${file}`;
}
