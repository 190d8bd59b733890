/**
 * `node $(which npm)` gives the shim to Node, which cannot read a binary. So the shim of a tool that runs on Node is a link
 * to a file that is both: the system starts tollgate by its first line, and Node skips that line and runs the rest.
 */

/** The words after which tollgate acts as the shim whose path follows. */
export const AS_SHIM = "as-shim";
export const FOR_NODE = "for-node";

/** The descriptor on which tollgate tells the script what to run. */
export const ANSWER = 3;

/** Older kernels read no more of a script's first line than this, and none allows a space in the path. */
const LONGEST_FIRST_LINE = 127;

/** The tool runs in the same process as the script, so that it gets Node's options, signals and descriptors. */
const SCRIPT = `// This is tollgate's shim. It is also a script, for whoever starts it with node.
const gate = require("child_process").spawnSync(__dirname + "/tollgate", ["${FOR_NODE}", ...process.argv.slice(1)], {
  stdio: [0, 1, 2, "pipe"],
  maxBuffer: Infinity,
});
if (gate.signal) process.kill(process.pid, gate.signal);
if (gate.status !== 0) process.exit(gate.status ?? 126);
const { real, args, variables } = JSON.parse(gate.output[${ANSWER}]);
Object.assign(process.env, variables);
process.argv = [process.argv[0], real, ...args];
require("module").runMain(real);
`;

/** The content of that file, unless the path of `binary` cannot stand in a first line. */
export function nodeShimText(binary: string): string | undefined {
  const firstLine = `#!${binary} ${AS_SHIM}`;
  return /\s/.test(binary) || Buffer.byteLength(firstLine) > LONGEST_FIRST_LINE ? undefined : `${firstLine}\n${SCRIPT}`;
}
