"""A history of a few short conversations, and a model's part in it, which a test plays."""

import json

from atomizer import extract
from atomizer.learning.course import Course
from registry.projects.resolve import Project
from tests.support import repository, transcript

SHOP = Project("ada/shop")
DRAFTS = "Open pull requests as drafts."


def rule(text, *quotes, kind="value", **more):
    return {"text": text, "class": kind, "quotes": list(quotes), **more}


DRAFT_RULE = rule(DRAFTS, "as a draft please", "make it a draft PR")


class History:
    def __init__(self, registry, home):
        self.registry, self.home = registry, home
        self.shop = repository(home / "shop", "git@example.invalid:ada/shop.git")
        self.chats = []

    def talk(self, *texts, cwd=None):
        """A conversation, a day after the last, in which the operator types these."""
        number = len(self.chats) + 1
        both = [said for text in texts for said in (text, "ASSISTANT: done.")]
        path = self.home / "chats" / f"{number}.jsonl"
        day = f"2026-03-{number:02d}"
        self.chats.append(transcript(path, f"s{number}", *both, cwd=cwd or self.shop, day=day))
        return extract(self.registry, [path])

    def of_drafts(self):
        self.talk("Fix the totals in the basket and open a pull request, as a draft please.")
        self.talk("Rename the coupon table.", "no, make it a draft PR")
        return self

    def ran(self, *commands):
        """The agent runs these at the end of the last conversation."""
        lines = self.chats[-1].read_text().splitlines()
        for at, command in enumerate(commands):
            last = json.loads(lines[-1])
            use = {
                "type": "tool_use",
                "id": f"t{at}",
                "name": "Bash",
                "input": {"command": command},
            }
            message = {"role": "assistant", "content": [use]}
            lines.append(
                json.dumps(
                    last | {"uuid": f"u{at}", "parentUuid": last["uuid"], "message": message}
                )
            )
        self.chats[-1].write_text("\n".join(lines) + "\n")
        return self

    def course(self, project=None, tokens=50_000, **options):
        return Course(self.registry, project, tokens=tokens, **options)

    def request(self, **options):
        course = self.course(**options)
        return course.request(self.registry, course.parts[0]).text

    def learn(self, *rules, hints=(), course=None, **options):
        """Answer the first part, and return the course."""
        course = course or self.course(**options)
        request = course.request(self.registry, course.parts[0])
        course.answer(self.registry, request, {"rules": list(rules), "hints": list(hints)})
        return course
