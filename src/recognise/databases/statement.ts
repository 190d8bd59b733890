/** What the readers of SQL, of mongosh's scripts and of Redis commands all report. */

/** A statement that changes something, or that may. */
export interface Change {
  /** The statement as it was written. */
  text: string;
  /** It removes rows, keys or objects. */
  deletes?: boolean;
  /** What it destroys, in words that follow the statement: `removes it, with all that it holds`. */
  destroys?: string;
  /** Why it counts as a write, where tollgate cannot be sure that it is one. */
  doubt?: string;
}
