import type { Line, Syntax } from "../../tables/format";
import { last } from "../options";

/** A letter means one thing in one command and another in the next. A test compares these with the real gh's help. */
export const GH_OPTIONS: Syntax = {
  complete: true,
  help: "-h",
  valued: "-R --repo",
  valuedIn: {
    api: `--cache -F --field -H --header --hostname --input -q --jq -X --method -p --preview -f --raw-field -t
      --template`,
    "pr create|new, issue create|new": `-b --body -F --body-file -a --assignee --attach -l --label -m --milestone -p
      --project --recover -T --template -t --title`,
    "pr create|new": "-B --base -H --head -r --reviewer",
    "issue create|new": "--blocked-by --blocking --parent --type",
    "pr|issue edit": `-b --body -F --body-file --attach --add-assignee --add-label --add-project -m --milestone
      --remove-assignee --remove-label --remove-project -t --title`,
    "pr edit": "--add-reviewer -B --base --remove-reviewer",
    "issue edit": `--add-blocked-by --add-blocking --add-sub-issue --parent --remove-blocked-by --remove-blocking
      --remove-sub-issue --type`,
    "pr merge": "-b --body -F --body-file -A --author-email --match-head-commit -t --subject",
    "pr revert": "-b --body -F --body-file -t --title",
    "pr review, pr|issue|discussion comment": "-b --body -F --body-file --attach",
    "pr|issue close|reopen|lock|unlock": "-c --comment --duplicate-of -r --reason",
    "issue develop": "-b --base --branch-repo -n --name --worktree",
    "discussion create|edit": `-b --body -F --body-file --add-label -c --category -l --label --remove-label -t
      --title`,
    label: "-c --color -d --description -n --name",
    project: `--body -d --description --data-type --date --field --field-id --format --id --iteration-id --name
      --number --owner --project-id -q --jq --readme --single-select-option-id --single-select-options --source-owner
      -T --team -t --template --target-owner --text --title --url --value --visibility`,
    gist: "-a --add -d --desc -f --filename -r --remove",
    release: "--discussion-category -n --notes -F --notes-file --notes-start-tag --tag --target -t --title",
    "repo create|new": `-d --description -g --gitignore -h --homepage -l --license -r --remote -s --source -t --team
      -p --template`,
    "repo edit": `--add-topic --default-branch -d --description -h --homepage --remove-topic
      --squash-merge-commit-message --visibility`,
    "repo fork": "--fork-name --org --remote-name",
    "repo sync": "-b --branch -s --source",
    "repo deploy-key, ssh-key|gpg-key": "-t --title --type",
    "secret|variable": "-a --app -b --body -e --env -f --env-file -o --org -r --repos -v --visibility",
    "workflow run": "-F --field -f --raw-field -r --ref",
    "run rerun": "-j --job",
    "cache delete": "-r --ref",
    "agent-task": "-b --base -a --custom-agent -F --from-file",
    codespace: `-b --branch -c --codespace -d --display-name --days --devcontainer-path --idle-timeout -l --location
      -m --machine -o --org --repo-owner --retention-period -u --user`,
    "skill publish": "--tag",
  },
};

/** gh also accepts `--flag=1` and `--flag=T` for true. */
export function isFlagTrue(line: Line, flag: string): boolean {
  return /^(1|t|true)$/i.test(last(line, flag) ?? "");
}
