"""Someone with a new home folder, one project and one agent, whose model is the mock."""

import json
import os
import re
import subprocess
import sys

from tests.agents.install import NODE, program_of
from tests.support import ROOT, repository, write

RULE = "From now on, never deploy the zeppelin service on a Friday."
GIST = "deploy the zeppelin service"  # what any wording of the rule keeps
_LONGEST_RUN = 180  # seconds
_ATOMS = """\
#!{python}
import sys
from cli.main import main
with open({log!r}, "a") as log:
    print(*sys.argv[1:], file=log)
sys.exit(main())
"""


class User:
    def __init__(self, agent, model, folder):
        self.agent, self.model, self.turns = agent, model, 0
        self.home = folder / "home"
        self.log = folder / "requests.jsonl"  # to be read after a failure
        self.project = repository(self.home / "shop", "https://example.invalid/ada/shop")
        programs, temporary = folder / "bin", folder / "tmp"
        self.programs = programs
        programs.mkdir()
        temporary.mkdir()
        (programs / agent.command).symlink_to(program_of(agent))
        (programs / "node").symlink_to(NODE)
        self.commands = write(folder / "commands.txt", "")
        launcher = _ATOMS.format(python=sys.executable, log=str(self.commands))
        write(programs / "atoms", launcher).chmod(0o755)
        self.environment = {
            "HOME": str(self.home),
            "LANG": "C.UTF-8",
            "PATH": f"{programs}:{os.environ['PATH']}",  # from which `no_real_agent` took the rest
            "PYTHONPATH": str(ROOT),  # this checkout, whichever is installed
            "TMPDIR": str(temporary),
            **{name: value.replace("{url}", model.url) for name, value in agent.variables.items()},
        }
        for name, text in agent.files.items():
            write(self.home / name, text.replace("{url}", model.url))
        write(self.home / ".config/atoms/config.toml", "automated = true\n")

    def run(self, *command, stdin="", variables=None):
        done = subprocess.run(
            command,
            cwd=self.project,
            env=self.environment | (variables or {}),
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            timeout=_LONGEST_RUN,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def atoms(self, *arguments):
        return json.loads(self.run("atoms", *arguments, "--json"))

    def say(self, text, calls=(), resuming=False, flags=(), variables=None):
        """One turn, in which the model makes these calls. Gives the requests that did its work."""
        self.turns += 1
        self.model.script("Noted.", calls)
        arguments = self.agent.resuming if resuming else self.agent.arguments
        self.run(self.agent.command, *flags, *arguments, text, variables=variables)
        with self.log.open("a") as log:
            log.writelines(json.dumps(each.body) + "\n" for each in self.model.requests)
        requests = [each for each in self.model.requests if each.tools]  # not one for a title
        assert not self.model.calls, (
            f"{self.model.calls[0].tool} is not among {[*requests[-1].tools]}"
        )
        return requests

    def hooks_fired(self):
        return re.findall(r"^hook ([A-Z]\w+)", self.commands.read_text(), re.MULTILINE)

    def hook_failures(self):
        log = self.home / ".local/state/atoms/hooks.log"
        return log.read_text() if log.exists() else ""
