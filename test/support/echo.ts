/** Stands in for a Windows tool: prints its arguments, and with `wait` shows what Ctrl-C does to it. */
const args = process.argv.slice(2);
if (args[0] === "wait") {
  process.on("SIGINT", () => setTimeout(() => process.exit(42), 200));
  setInterval(() => {}, 1000);
}
console.log(`ran ${JSON.stringify(args)}`);
if (args[0] === "fail") process.exit(Number(args[1]));
