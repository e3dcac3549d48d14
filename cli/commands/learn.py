"""The command that has a model find the rules in a whole history."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from cli import options
from cli.call import Call, command
from cli.render import CLASS_COLOURS, project_name
from cli.terminal import complain, counted, styled
from registry.text.showing import clipped, one_line

if TYPE_CHECKING:
    from atomizer.learning.asking import Estimate
    from atomizer.learning.course import Course, Found
    from registry.handle import Registry
    from registry.learned import LearnedRule

app = typer.Typer()

_PROJECTS_NAMED = 8


@command(app, "atoms learn --project .")
def learn(
    call: Call,
    project: options.Project = None,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Say what would be sent where, and send nothing.")
    ] = False,
    yes: Annotated[bool, Option("--yes", help="Send without asking.")] = False,
    again: Annotated[bool, Option("--again", help="Also the turns that were sent before.")] = False,
    automated: options.Automated = False,
) -> None:
    """Have your model or agent read all that you typed, and find the rules that recur in it."""
    from atomizer.learning.asking import NO_TRAFFIC, ask, estimate, room_in
    from atomizer.learning.course import Course
    from atomizer.llm.model import find_model
    from cli.consent import ask_to_send
    from registry.governance.projects import require_projects
    from registry.projects.current import named_project

    registry = call.reading(automated=automated)
    chosen = None if project is None else named_project(registry.index, project)
    course = Course(registry, chosen, tokens=room_in(registry.settings), again=again)
    call.progress.close()
    if course.gone:
        complain(
            f"{counted(course.gone, 'turn')} cannot be read again: the source is gone or changed, "
            "and was not archived (if it has only moved, `atoms extract --archive` it there)"
        )
    elif chosen and project and chosen.name == project and not course.parts:
        require_projects(registry, [project])
    traffic, lines = NO_TRAFFIC, ["Nothing new to read: `atoms extract` brings conversations in."]
    if course.parts:
        model = find_model(registry.settings)
        planned = estimate(registry, course, model)
        proposal = list(_proposal(planned, course))
        if dry_run:
            traffic, lines = planned.traffic, [*proposal, "Dry run: nothing was sent."]
        else:
            ask_to_send(proposal, yes=yes)
            call.progress.draw_at_once()
            traffic, lines = ask(registry, course, model), []
    found = course.found(registry)
    if course.learning.turns:
        lines += _report(registry, found, course)
    call.answer(lambda: {"rules": [f.to_json() for f in found], "llm": traffic._asdict()}, lines)
    if traffic.failure:
        left = counted(traffic.left, "turn is", "turns are")
        complain(f"{traffic.failure}; {left} left for another run")
        raise typer.Exit(1)


def _proposal(planned: "Estimate", course: "Course") -> Iterator[str]:
    traffic = planned.traffic
    projects = [*dict.fromkeys(project_name(part.history.project) for part in course.parts)]
    more = len(projects) - _PROJECTS_NAMED
    named = ", ".join(projects[:_PROJECTS_NAMED]) + (f" and {more:,} more" if more > 0 else "")
    files = " and their rule files" if any(part.lines for part in course.parts) else ""
    yield one_line(f"Your words in {counted(traffic.turns, 'turn')} of {named}{files},")
    yield one_line(f"with secrets masked and pastes left out, go to {traffic.destination}:")
    yield f"{counted(traffic.requests, 'request')}, about {planned.tokens:,} tokens."


def _report(registry: "Registry", found: "list[Found]", course: "Course") -> Iterator[str]:
    learning = course.learning
    for rule, count in found:
        kind = styled(f"{rule.kind:<10}", CLASS_COLOURS[rule.kind])
        yield f"{count:>3}× {kind} {one_line(rule.told)}"
        yield from _guard_offer(registry, rule)
    for old, new in learning.reversed:
        yield one_line(f"Reversed: “{clipped(old, 80)}” by “{clipped(new, 80)}”")
    if learning.misquotes:
        yield f"Dropped {counted(len(learning.misquotes), 'quote')} that you did not type."
    yield f"{counted(len(found), 'rule')} from {counted(learning.turns, 'turn')}."
    if any(rule.is_pending for rule, _ in found):
        yield "Next: `atoms review`."


def _guard_offer(registry: "Registry", rule: "LearnedRule") -> Iterator[str]:
    """A rule that was decided on has no review card to show it."""
    from cli.guarding import PROPOSED
    from cli.review import steps
    from registry.governance.guarding import guardable, proposed_guard

    atoms = [rule.elevated] if rule.elevated else rule.atoms
    proposed, holder = proposed_guard(registry, rule, atoms), guardable(atoms)
    if proposed and holder and not rule.rejected:
        yield "     " + one_line(PROPOSED + steps.guard(holder, proposed.pattern).command)
