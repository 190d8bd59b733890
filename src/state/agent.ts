export interface Agent {
  /** As in `tollgate hook <name>` and the audit log. */
  name: string;
  /** Variables that it sets for the commands it runs. */
  markers: readonly string[];
  /** The markers whose value names one run of the agent. */
  sessionMarkers: readonly string[];
  /** Matches the program or script of its process. */
  program: RegExp;
  /** What `tollgate run` puts before its arguments, so that its commands keep the PATH that it was started with. */
  keepPath?: readonly string[];
}
