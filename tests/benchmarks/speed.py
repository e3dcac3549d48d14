"""Whole-process speed, beside daimon and beside git alone: `make benchmark`."""

import argparse
import json
import shutil
import subprocess
from itertools import count
from pathlib import Path
from random import Random
from statistics import median

from registry import add_atom, open_registry
from registry.governance.guarding import add_guard
from registry.guards.matching import Pattern
from tests.benchmarks.harness import (
    english_messages,
    row,
    scratch_home,
    table,
    timed,
    write_transcripts,
)
from tests.support import COMMAND, git, repository, write

QUERIES = ("migration", "why do the tests fail after the deploy", "never force push to main")
DAIMON_ITEMS, ITEMS_A_CHECKPOINT = 2_000, 100
LARGEST_EXTRACTION = 100_000
GUARDS = 100


class Sized:
    """A registry filled by extraction, with some rules confirmed, as after a review."""

    def __init__(self, home: Path, project: Path, atoms: int):
        self.path, self._project = home / f"registry-{atoms}", project
        for seed, start in enumerate(range(0, atoms, LARGEST_EXTRACTION)):
            write_transcripts(home / "chats", min(atoms - start, LARGEST_EXTRACTION), project, seed)
            self.extraction = self.run("extract", home / "chats")
            shutil.rmtree(home / "chats")
        with open_registry(self.path) as registry:
            [self.atoms] = registry.index.column("SELECT count(*) FROM atoms")
            rules = registry.index.column("SELECT number FROM atoms WHERE class = 'law' LIMIT 30")
        self.run("confirm", *rules)

    def run(self, *arguments, **options):
        return timed(COMMAND, *arguments, "--registry", self.path, cwd=self._project, **options)


def load_daimon(daimon: Path, project: Path) -> None:
    texts = [text[:200] for text, atoms in Random(0).sample(english_messages(), 3000) if atoms]
    items = [{"text": text, "trust": "inferred"} for text in texts[:DAIMON_ITEMS]]
    for start in range(0, DAIMON_ITEMS, ITEMS_A_CHECKPOINT):
        context = {
            "active_topic": items[start],
            "open_questions": [],
            "recent_decisions": items[start + 1 : start + ITEMS_A_CHECKPOINT],
        }
        beliefs = {"strong_beliefs": [], "uncertainties": [], "contradictions_flagged": []}
        checkpoint = {
            "session_id": f"s{start}",
            "working_context": context,
            "epistemic_snapshot": beliefs,
            "worker_queue": [],
        }
        command = [daimon, "write-checkpoint"]
        data = json.dumps(checkpoint).encode()
        subprocess.run(command, input=data, cwd=project, check=True, capture_output=True)


def daily_commands(home: Path, project: Path, daimon: Path, atoms: int, rounds: int) -> None:
    small, large = Sized(home, project, 1_000), Sized(home, project, atoms)
    load_daimon(daimon, project)
    serial = count()

    def rule():
        return f"Never deploy service {next(serial)} on a Friday."

    def propose(_):
        flags = ("--scope", "deploys", "--evidence", "issue:1", "--by", "agent")
        return "ruling", "propose", "--subject", rule(), "--verdict", rule(), *flags

    operations = {
        "search": (lambda query: ("search", query), lambda query: ("recall", *query.split())),
        "wake-up": (lambda _: ("wake-up",), lambda _: ("brief",)),
        "add": (lambda _: ("add", rule(), "--class", "constraint"), propose),
    }
    times = {name: ([], [], []) for name in operations}
    for at in range(rounds + 1):
        query = QUERIES[at % len(QUERIES)]
        for name, (ours, theirs) in operations.items():
            costs = (
                large.run(*ours(query)),
                small.run(*ours(query)),
                timed(daimon, *theirs(query), cwd=project),
            )
            for series, cost in zip(times[name], costs, strict=True):
                series.append(cost.seconds)

    sizes = (f"{large.atoms:,} atoms", f"{small.atoms:,} atoms", f"daimon, {DAIMON_ITEMS:,}")
    table("median", *sizes, "against daimon", "against the small")
    for name, series in times.items():
        big, little, peer = (median(each[1:]) for each in series)  # the first round warms caches
        seconds = (f"{each:.3f} s" for each in (big, little, peer))
        row(f"`{name}`", *seconds, f"{big / peer:.2f}×", f"{big / little:.2f}×")

    table(f"{large.atoms:,} atoms", "time", "peak memory")
    for name, cost in (
        (f"extract (at most {LARGEST_EXTRACTION:,} a time)", large.extraction),
        ("index --rebuild", large.run("index", "--rebuild")),
        ("verify", large.run("verify")),
        ("candidates", large.run("candidates")),
        ("list --all --json", large.run("list", "--all", "--json")),
    ):
        row(f"`{name}`", f"{cost.seconds:.1f} s", f"{cost.megabytes:.0f} MB")
    index = (large.path / ".git/atoms/index.db").stat().st_size >> 20
    print(f"\nindex: {index} MB; git: {git(large.path, 'count-objects', '-vH').splitlines()[4]}")
    before_a_tool(home, project, large, rounds)


def before_a_tool(home: Path, project: Path, sized: Sized, rounds: int) -> None:
    """The hook beside `wake-up`, which it may take 0.6 of when no guard matches."""
    patterns = [Pattern("git commit --amend"), Pattern("gh pr create", ("--draft",))]
    while len(patterns) < GUARDS:
        at = len(patterns)
        patterns += [Pattern(f"git push origin release-{at}"), Pattern(path=f"vendor{at}/**")]
    with open_registry(sized.path) as registry:
        for pattern in patterns:
            rule = add_atom(registry, f"Avoid {pattern}.", "constraint", project=project.name)
            add_guard(registry, rule.id, pattern)
    calls = {
        "`git status`": ("Bash", {"command": "git status"}),
        "a guard's words in a message": ("Bash", {"command": "git commit -m 'No --amend'"}),
        "an edit": ("Edit", {"file_path": str(project / "src/app.py")}),
        "a match": ("Bash", {"command": "git commit --amend"}),
    }

    def hook(tool, arguments):
        event = {"cwd": str(project), "tool_name": tool, "tool_input": arguments}
        with write(home / "event.json", json.dumps(event)).open() as stdin:
            return sized.run("hook", "PreToolUse", stdin=stdin)

    costs = [
        (sized.run("wake-up"), *(hook(*call) for call in calls.values())) for _ in range(rounds + 1)
    ]
    medians = [median(cost.seconds for cost in each[1:]) for each in zip(*costs, strict=True)]
    table(f"{sized.atoms:,} atoms, {GUARDS} guards", "median", "against `wake-up`")
    names = ("`wake-up`", *(f"`hook PreToolUse`, {name}" for name in calls))
    for name, seconds in zip(names, medians, strict=True):
        row(name, f"{seconds:.3f} s", f"{seconds / medians[0]:.2f}×")


def git_alone(source: Path, home: Path) -> float:
    """Seconds for git to import and check out the same files."""
    with (home / "stream").open("w+b") as stream:
        stream.write(b"commit refs/heads/main\ncommitter a <a> 0 +0000\ndata 0\n")
        for path in git(source, "ls-files").splitlines():
            content = (source / path).read_bytes()
            stream.write(
                b"M 100644 inline %b\ndata %d\n%b\n" % (path.encode(), len(content), content)
            )
        stream.seek(0)
        git(home, "init", "-q", "-b", "main", "floor")
        imported = timed("git", "fast-import", "--quiet", cwd=home / "floor", stdin=stream)
    checked_out = timed("git", "reset", "-q", "--hard", cwd=home / "floor")
    shutil.rmtree(home / "floor")
    return imported.seconds + checked_out.seconds


def bulk_work(home: Path, project: Path, rounds: int) -> None:
    times = {"git alone": [], "extract": [], "index --rebuild": [], "verify": []}
    for _ in range(rounds):
        registry = Sized(home, project, 25_000)
        times["extract"].append(registry.extraction.seconds)
        times["git alone"].append(git_alone(registry.path, home))
        times["index --rebuild"].append(registry.run("index", "--rebuild").seconds)
        times["verify"].append(registry.run("verify").seconds)
        shutil.rmtree(registry.path)
    table(f"{registry.atoms:,} atoms", "median", "against git alone")
    for name, series in times.items():
        row(name, f"{median(series):.1f} s", f"{median(series) / median(times['git alone']):.1f}×")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("daimon", type=Path, help="the daimon command, in its own environment")
    parser.add_argument("--atoms", type=int, default=100_000)
    parser.add_argument("--rounds", type=int, default=15)
    parser.add_argument("--bulk-rounds", type=int, default=3)
    arguments = parser.parse_args()
    daimon = arguments.daimon.absolute()
    with scratch_home() as home:
        project = repository(home / "shop")
        if arguments.bulk_rounds:
            bulk_work(home, project, arguments.bulk_rounds)
        if arguments.rounds:
            daily_commands(home, project, daimon, arguments.atoms, arguments.rounds)


if __name__ == "__main__":
    main()
