export interface Shell {
  name: string;
  /** The start-up files that get a block. `program` is the shell itself. */
  startUpFiles(program: string): string[];
  /** The arguments that make it parse a file, which follows them, without running it. */
  parseOnly: readonly string[];
  /** The block's one command. `script` is a path as `pathWord` spells it. */
  load(script: string): string;
  /** A path as one word of its language. */
  pathWord(path: string): string;
  /** What the block loads. `bin` is the shims' directory as `pathWord` spells it. */
  script(bin: string): string;
  /** Follows `script`: makes typing an agent's name start it under `tollgate run`, unless the user has a function of that name. */
  underRun(agent: string): string;
}
