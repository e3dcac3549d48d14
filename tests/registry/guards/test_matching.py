import subprocess
import sys

import pytest

from registry.errors import BadInput
from registry.guards.matching import Pattern, ToolCall, matches


def stops(words, command, *unless):
    return matches(Pattern.checked(words, unless), ToolCall(command, (), "/work"))


@pytest.mark.parametrize(
    "command",
    [
        "git commit --amend",
        "git add . && git commit -a --amend --no-edit; git push",
        "yes | git commit --amend 2>&1 | tail -3",
        "(cd sub || exit; { git commit --amend; }) &",
        "for f in a b; do git commit --amend; done",
        "if ! git commit --amend; then exit; fi",
        "case $x in a) git commit --amend;; esac",
        "fix() { git commit --amend; }; fix",
        'echo "done: $(git commit --amend)"',
        "out=`git commit --amend`",
        "cat <(git commit --amend)",
        "cat <<EOF\n$(git commit --amend)\nEOF",
        "cat <<EOF\nsee `git commit --amend`\nEOF",
        "cat <<'EOF' | git commit -F - --amend\nit's done\nEOF",
        "git commit -F - <<EOF --amend\ndone\nEOF",
        "git commit -m \"$(cat <<'EOF'\nit's (done\nEOF\n)\" --amend",
        "bash -c 'git commit --amend'",
        "/bin/zsh -lc \"sh -c 'git commit --amend'\"",
        "bash -euo pipefail -c 'git commit --amend'",
        "bash <<'EOF'\ngit commit --amend\nEOF",
        "eval 'git commit' --amend",
        'GIT_EDITOR=true A="b c" git commit --amend',
        "sudo -u git env -u X A=1 timeout -k 5 1m nice -n 3 git commit --amend",
        "time git commit --amend",
        "ls | xargs -0 -I {} git commit --amend {}",
        "/usr/bin/git commit --amend",
        '"$HOME/bin/git" commit --amend',
        "\\git 'commit' \"--amend\"",
        "g''it com\\mit --am\"end\"",
        "ls\n\\git commit --amend",
        "git com\\\nmit \\\n  --amend",
        "git >log commit 2>&1 --amend",
        "git -C 'my dir' -c user.name=x --no-pager commit --amend",
        "git --git-dir=.git --work-tree . commit -m 修复 --amend",
        "a | b | c\ngit commit --amend > log",
        "git commit --amend\nif then (",
        "ls\ngit commit --amend\n{\nfor i in 1 2; do\n  echo",
    ],
)
def test_a_command_is_found_wherever_a_shell_would_run_it(command):
    assert stops("git commit --amend", command)


@pytest.mark.parametrize(
    "command",
    [
        "git commit -m 'do not git commit --amend'",
        'git commit -m "--amend"',
        "git commit --message=--amend",
        "git commit -am --amend",
        "git commit --amend --help",
        "git commit -- --amend",
        "git commit -m x # --amend",
        "git commit -m x; echo --amend",
        "git commit -m x | a | b\necho --amend > log",
        "echo git commit --amend",
        "echo '$(git commit --amend)'",
        'echo "\\`git commit --amend\\`"',
        "cat <<EOF\ngit commit --amend\nEOF",
        "cat <<EOF\n\\`git commit --amend\\`\nEOF",
        "cat <<'EOF'\n$(git commit --amend) `git commit --amend`\nEOF",
        "git commit -m \"$(cat <<'EOF'\nNever\ngit commit --amend\nEOF\n)\"",
        "cat <<< 'git commit --amend'",
        "git log --grep commit --amend",
        "git --no-pager log commit --amend",
        "legit commit --amend",
        "git commit --amend-not",
        "for word in git commit --amend; do :; done",
        "words=(git commit --amend)",
        "alias fix='git commit --amend'",
        "bash script.sh git commit --amend",
        "bash -c 'echo $0' 'git commit --amend'",
        "bash -n -c 'git commit --amend'",
        "xargs -0 grep git commit --amend",
        "ssh host git commit --amend",
        'git commit -m "unclosed --amend',
        "echo 'unclosed; git commit --amend",
        'echo "unclosed\ngit commit --amend',
        "cat <<EOF\ngit commit --amend",
        "cat <<A <<B\na\nA\ngit commit --amend\nB",
    ],
)
def test_words_that_are_not_run_are_no_match(command):
    assert not stops("git commit --amend", command)


@pytest.mark.parametrize(
    ("words", "command", "expected"),
    [
        ("rm -rf", "rm -fr x", True),
        ("rm -rf", "rm -r x -vf", True),
        ("rm -r -f", "rm -rf x", True),
        ("rm -rf", "rm -r x; rm -f y", False),
        ("rm -rf", "git rm -rf x", False),
        ("rm -rf node_modules", "rm -rf a b node_modules", True),
        ("git clean -f", "git clean -xdff", True),
        ("git commit -d", 'git commit -m"-d"', False),
        ("git commit -n", 'git commit -m"n"', False),
        ("git commit -n", "git commit -mdone", False),
        ("git commit -n", "git commit -nm'done'", True),
        ("find -n", "find . -name x", False),
        ("find -delete", "find . -depth -links 1", False),
        ("find -delete", "find . -name '*.o' -delete", True),
        ("go test -count", "go test -count=1 ./...", True),
        ("kill -9", "kill -9 12", True),
        ("kill -9", "kill -19 12", False),
        ("git push", "git stash push", False),
        ("git push", "git -C push status", False),
        ("git push --force", "git push --force-with-lease", False),
        ("git push --force", "git push origin main --force", True),
        ("git push origin main", "git push -u origin main", True),
        ("git push main", "git push origin main", True),
        ("git push origin main", "git push origin main-menu", False),
        ("git add .", "git add ./src", False),
        ("gh pr create", "gh --repo a/b pr create", True),
        ("gh pr create", "gh pr list --search create", False),
        ("gh pr create --base main", "gh pr create --base=main", True),
        ("gh pr create --base=main", "gh pr create --base main", True),
        ("gh pr create --base=main", "gh pr create --base dev --head main", False),
        ("gh pr create --base main", "gh pr create --base dev --head main", False),
        ("git checkout -- .", "git checkout -- .", True),
        ("git checkout --", "git checkout main", False),
        ("git checkout --", "git checkout HEAD -- a", True),
        ("npm", "command -v node npm", False),
        ("npm", "pnpm i", False),
        ("pytest", "uv run pytest", False),
        ("sudo", "sudo ls", True),
        ("./deploy.sh", "scripts/deploy.sh now", True),
        ("/usr/bin/python3", "python3 x", False),
        ("HUSKY=0 git commit", "env HUSKY=0 git commit", True),
        ("HUSKY=0 git commit", "git commit -m HUSKY=0", False),
        ("export", "export A=1", True),
        ("jest --watch", "jest --watch=false", False),
        ("gh pr create --draft=false", "gh pr create --draft=false", True),
        ("make --help", "make --help", True),
    ],
)
def test_options_and_operands(words, command, expected):
    assert stops(words, command) is expected


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("gh pr create --fill", True),
        ("gh pr create --fill --draft", False),
        ("gh pr create --title '--draft'", True),
        ("gh pr create --fill '--draft'", False),
        ("gh pr create -t '-d is gone'", True),
        ("gh pr create --draft=false", True),
        ("gh pr create --draft=true", False),
        ("gh pr create -fd", False),
        ("gh pr create --title 'no --draft'", True),
        ("gh pr create --draft && gh pr create", True),
        ("gh pr create; echo --draft", True),
        ("gh pr create --base dev", False),
        ("gh pr create --base main", True),
        ("gh pr create --base main --head dev", True),
        ("gh pr create --body \"$(cat <<'EOF'\nit's `x`\nEOF\n)\" \\\n --draft", False),
    ],
)
def test_any_one_unless_exempts_its_own_command(command, expected):
    assert stops("gh pr create", command, "--draft", "-d", "--base dev") is expected


@pytest.mark.parametrize(
    "fields",
    [
        {},
        {"command": "git", "path": "x"},
        {"path": "x", "unless": ["-d"]},
        *({"command": each} for each in ("", " ", "''", "a | b", "a; b", "a > b", "a\nb", "'a")),
        *({"command": each} for each in ("--amend", "A=1", "rm $X", 'rm "$X"', "a #b", "a\0")),
        *({"command": "git push", "unless": [each]} for each in ("", "a|b", "push")),
        *({"path": each} for each in ("", "/", ".", "../x", "!x", "a\nb", "{a,b}" * 20)),
    ],
)
def test_a_pattern_that_cannot_work_is_refused(fields):
    with pytest.raises(BadInput):
        Pattern.checked(**fields)


def test_a_pattern_is_shown_in_words():
    pattern = Pattern.checked(" gh pr create ", ["--draft", "-d", "-d"])
    assert str(pattern) == "gh pr create unless --draft or -d"


def in_a_new_process(command):
    """What a guard says of a command, and whether it loaded the parser."""
    code = (
        "import sys; from registry.guards.matching import *; "
        "call = ToolCall(sys.stdin.read(), (), '/work'); "
        "guards = Pattern('git commit --amend'), Pattern(path='migrations/**'); "
        "print(any(matches(each, call) for each in guards), 'tree_sitter' in sys.modules)"
    )
    run = [sys.executable, "-c", code]
    return subprocess.run(run, input=command, capture_output=True, text=True, check=True).stdout


def test_the_parser_is_loaded_only_for_a_command_that_could_match():
    assert in_a_new_process("git commit -m x > log") == "False False\n"
    assert in_a_new_process("git commit --amend") == "True True\n"


@pytest.mark.parametrize(
    "piece", ["$(", "(", '"$(', "a && ", "eval ", "sudo ", "cat <<E ", "a|", "`"]
)
def test_nesting_without_end_is_survived(piece):
    assert in_a_new_process(f"echo git commit --amend; {piece * 3000}").startswith("False")


def test_a_command_is_found_after_a_huge_here_document():
    text = "some words\n" * 50_000
    assert stops("git commit --amend", f"cat > f <<'EOF'\n{text}EOF\ngit commit --amend")
