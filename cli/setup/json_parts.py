"""The server and the hooks, in settings files that are JSON."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from cli.hooks.hosts import TOOL
from cli.setup.json_text import Address, JsonText
from cli.setup.launch import Launch, runs, words_of
from cli.setup.part import NAME, managed, our_server, section, server_edits

_VERSION = {"version": 1}


@dataclass(frozen=True)
class JsonServer:
    path: Path
    defaults: Mapping[str, Any]  # what its entry has besides a command
    options: tuple[str, ...] = ()  # that this agent alone needs
    key: str = "mcpServers"
    as_one_list: bool = False  # `command` holds the arguments too
    kind: str = "server"
    own_file: bool = False

    def ours(self, text: str) -> str:
        entry = managed(section(parsed(text).value, self.key), self.defaults)
        return _shown(self.key, {NAME: entry} if entry else {})

    def programs(self, text: str) -> list[str]:
        return our_server(section(parsed(text).value, self.key))[:1]

    def installed(self, text: str, launch: Launch) -> str:
        file = parsed(text)
        servers = section(file.value, self.key)
        words = [*launch.server(), *self.options]
        start = {"command": words} if self.as_one_list else {"command": words[0], "args": words[1:]}
        edits = server_edits(servers, start, self.defaults, self.path)
        if NAME not in servers:
            return file.put((self.key, NAME), edits).text
        for key, value in edits.items():
            file = file.put((self.key, NAME, key), value)
        return file.text

    def removed(self, text: str) -> str:
        return _pruned(parsed(text), (self.key, NAME)).text if self.programs(text) else text


class Hook(NamedTuple):
    event: str  # by our name
    defaults: Mapping[str, Any]  # what it has besides a command
    matcher: str | None = None  # the tools that it runs before


@dataclass(frozen=True)
class Hooks:
    path: Path
    agent: str
    events: Mapping[str, Hook]  # by the agent's names
    grouped: bool = True  # else an event's hooks are listed bare, in a file with a version
    command_key: str = "command"
    failure_blocks: bool = False  # at any event, and not only before a tool
    kind: str = "hooks"
    own_file: bool = False

    def ours(self, text: str) -> str:
        found: dict[str | int, list[dict[str, Any]]] = {}
        file = parsed(text)
        for (_, event, at, *_), hook in self.found(file):
            written = ("type", self.command_key, *self.events[str(event)].defaults)
            shown = {key: hook[key] for key in hook if key in written}
            matcher = file.value["hooks"][event][at].get("matcher")
            found.setdefault(event, []).append(self._listed(shown, matcher))
        return _shown("hooks", found)

    def programs(self, text: str) -> list[str]:
        return [self._words(str(at[1]), hook)[0] for at, hook in self.found(parsed(text))]

    def fires(self, text: str, event: str) -> bool:
        """Whether the hook that we call `event` is there."""
        found = self.found(parsed(text))
        return any(self.events[str(address[1])].event == event for address, _ in found)

    def missing(self, text: str) -> list[str]:
        present = {address[1] for address, _ in self.found(parsed(text))}
        return [event for event in self.events if event not in present]

    def installed(self, text: str, launch: Launch) -> str:
        file = parsed(text)
        if not self.grouped and isinstance(file.value, dict) and "version" not in file.value:
            file = file.put(["version"], _VERSION["version"])
        for event in self.events:
            file = self._with_one(file, event, launch)
        return file.text

    def removed(self, text: str) -> str:
        file = parsed(text)
        found = list(self.found(file))
        for address, _ in reversed(found):
            file = self._without(file, address)
        if self.own_file and found and file.value == _VERSION:
            return ""
        return file.text if found else text

    def _with_one(self, file: JsonText, event: str, launch: Launch) -> JsonText:
        name, defaults, matcher = self.events[event]
        command = {self.command_key: launch.hook(name, "--agent", self.agent) + self._ending(event)}
        found = [each for each in self.found(file) if each[0][1] == event]
        if not found:
            hook = {"type": "command", **command, **defaults}
            # Last, because Codex knows which hooks are trusted by their place.
            place = len(section(file.value, "hooks", event, kind=list))
            return file.put(("hooks", event, place), self._listed(hook, matcher))
        for address, _ in reversed(found[1:]):
            file = self._without(file, address)
        address, hook = found[0]
        # A time-out that the user has changed stays.
        for key, value in {**defaults, **hook, **command}.items():
            if hook.get(key) != value:
                file = file.put((*address, key), value)
        return file

    def _listed(self, hook: dict[str, Any], matcher: str | None) -> dict[str, Any]:
        matching = {"matcher": matcher} if matcher else {}
        return matching | ({"hooks": [hook]} if self.grouped else hook)

    def _without(self, file: JsonText, address: Address) -> JsonText:
        if not self.grouped:
            return _pruned(file, address)
        file = file.without(address)
        return _pruned(file, address[:-2]) if file.is_bare(address[:-1]) else file

    def found(self, file: JsonText) -> Iterator[tuple[Address, dict[str, Any]]]:
        for event in self.events:
            for at, item in enumerate(section(file.value, "hooks", event, kind=list)):
                if not self.grouped and self._is_ours(event, item):
                    yield ("hooks", event, at), item
                elif isinstance(item, dict) and isinstance(item.get("hooks"), list):
                    for place, hook in enumerate(item["hooks"]):
                        if self._is_ours(event, hook) and self.grouped:
                            yield ("hooks", event, at, "hooks", place), hook

    def _is_ours(self, event: str, hook: Any) -> bool:
        return isinstance(hook, dict) and runs(self._words(event, hook), "hook")

    def _ending(self, event: str) -> str:
        """Where a hook that fails would block the agent, as ours do once `atoms` is gone."""
        return " || true" if self.failure_blocks or self.events[event].event == TOOL else ""

    def _words(self, event: str, hook: dict[str, Any]) -> list[str]:
        command, ending = hook.get(self.command_key), self._ending(event)
        return words_of(command.removesuffix(ending) if isinstance(command, str) else command)


def parsed(text: str) -> JsonText:
    return JsonText(text if text.strip() else "{}\n")


def _pruned(file: JsonText, address: Address) -> JsonText:
    """Without a value, and without the containers that held nothing else."""
    file, parent = file.without(address), address[:-1]
    return _pruned(file, parent) if parent and file.is_bare(parent) else file


def _shown(key: str, entries: Mapping[Any, Any]) -> str:
    return f'"{key}": {json.dumps(entries, indent=2, ensure_ascii=False)}' if entries else ""
