import { expect, test } from "bun:test";
import { asPosix } from "../../src/agents/powershell";
import { commandsIn } from "../../src/recognise/shell/line";

/** The pushes that a line may start, each with its directory and PATH. */
function pushesIn(line: string) {
  const commands = commandsIn({ line: asPosix(line), args: [], cwd: "/", env: { PATH: "/shims", HOME: "/home" } });
  expect(commands.filter(({ guessed }) => guessed)).toEqual([]);
  const pushes = commands.filter(({ program, args }) => /git$/.test(program) && args[0] === "push");
  return [...new Set(pushes.map(({ program, args, cwd, env }) => `${cwd} ${env.PATH} ${program} ${args.join(" ")}`))];
}

test.each([
  "/usr/bin/git push origin main",
  "& '/usr/bin/git' push origin main",
  '&"/usr/bin/git" push origin "main" 2>&1 | Out-String',
  ". /usr/bin/git push origin main > $null",
  "/usr/bin/git `\n  push origin main # at last",
  "$git = '/usr/bin/git'; & $git push origin main",
  "$out = /usr/bin/git push origin main",
  "if ($LASTEXITCODE -eq 0) { /usr/bin/git push origin main } else { exit 1 }",
  "try {\r\n/usr/bin/git push origin main\r\n} catch { Write-Host 'it''s off' }",
  "foreach ($i in 1..2) { /usr/bin/git push origin main }",
  'Write-Host "done: $(/usr/bin/git push origin main)"',
  "Invoke-Expression '/usr/bin/git push origin main'",
  "'/usr/bin/git push origin main' | iex",
  "Start-Process -FilePath /usr/bin/git -ArgumentList 'push','origin main' -Wait",
  "git commit -m @'\nit's done\n'@ && /usr/bin/git push origin main",
  "((/usr/bin/git push origin main",
])("%j pushes", (line) => {
  expect(pushesIn(line)).toEqual(["/ /shims /usr/bin/git push origin main"]);
});

test.each([
  ["Set-Location -Path /usr; git push", "/usr /shims git push"],
  ['$env:PATH = "/usr/bin:$env:PATH"; git push', "/ /usr/bin:/shims git push"],
  ["& ~/bin/git push", "/ /shims /home/bin/git push"],
])("%j keeps its directory and variables", (line, push) => {
  expect(pushesIn(line)).toEqual([push]);
});

test.each([
  "git commit -m '/usr/bin/git push'",
  'Write-Host "say `"hi`"; /usr/bin/git push"',
  "git commit -m @'\n/usr/bin/git push\n'@",
  "# /usr/bin/git push\n<# x\n/usr/bin/git push #>",
  "$text = '/usr/bin/git push'",
  "Get-ChildItem | Where-Object { $_.Name -like '*push*' }",
])("%j only mentions one", (line) => {
  expect(pushesIn(line)).toEqual([]);
});
