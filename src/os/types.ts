/** The types that the modules here share with their counterparts in windows/. */

export interface ProcessInfo {
  pid: number;
  parent: number;
  /** The pid of its process group's leader, where there are groups. */
  group?: number;
  /** The pid of its POSIX session's leader. */
  session: number;
  /** Its controlling terminal's device, if it has one. */
  terminal?: string;
  /** Opaque; tells a process from a later one with the same pid. */
  started: string;
  /** The arguments, joined by spaces. */
  command: string;
}

/** Both are zero if there is none. */
export interface ExecNote {
  /** It must be less than 100,000,000. */
  subject: number;
  /** It must be less than 1,000,000. */
  count: number;
}

export interface Size {
  rows: number;
  columns: number;
}

export interface Terminal {
  /** `busy`: this process is in the background, or another program reads the terminal key by key. */
  state(): "ours" | "busy" | "gone";
  /** Absent where the system is not asked. */
  size?(): Size;
  write(text: string): void;
  discardInput(): void;
  /** What was entered, with its newline if it has one; "" at end of input; undefined if nothing waits. */
  read(): string | undefined;
  close(): void;
}
