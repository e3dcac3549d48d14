"""Whether an agent, as its files stand, will run what it was given."""

from contextlib import suppress
from pathlib import Path

from cli.checks import Level, Results, can_run
from cli.hooks.hosts import TOOL
from cli.setup.agents import Agent, Host, hosts
from cli.setup.changes import has_plugin, text_of
from cli.setup.codex_trust import untrusted
from cli.setup.json_parts import Hooks
from cli.setup.own_files import OpenCodePlugin
from cli.setup.retention import expiry
from registry.errors import BadInput


def inspect(agent: Agent, registry: Path) -> Results:
    host = hosts()[agent]
    findings = list(_set_up(agent, host))
    faults = [finding for finding in (*findings, *_trust(host)) if finding[0] != Level.OK]
    yield from faults or findings
    if expiring := expiry(host, registry):
        at_risk = expiring.uncaptured > 0
        yield (
            Level.WARNING if at_risk else Level.OK,
            str(expiring),
            expiring.fix if at_risk else None,
        )


def guarding_agents() -> list[str]:
    """Those that run our hook before a tool call, by set-up or by the plugin."""
    return [agent.value for agent, host in hosts().items() if _is_guarding(host)]


def _is_guarding(host: Host) -> bool:
    with suppress(BadInput):  # doctor reports a file that cannot be parsed
        [hooks] = (part for part in host.parts if part.kind == "hooks")
        with text_of(hooks.path) as text:
            installed = isinstance(hooks, Hooks | OpenCodePlugin) and hooks.fires(text, TOOL)
            return (installed and all(map(can_run, hooks.programs(text)))) or has_plugin(host)
    return False


def _set_up(agent: Agent, host: Host) -> Results:
    present, missing, programs = [], [], []
    for part in host.parts:
        with text_of(part.path) as text:
            programs += part.programs(text)
            if not part.ours(text):
                missing.append(part.kind)
                continue
            present.append(part.kind)
            if isinstance(part, Hooks):
                missing += [f"{event} hook" for event in part.missing(text)]
            elif isinstance(part, OpenCodePlugin) and not part.fires(text, TOOL):
                missing.append(f"{TOOL} hook")
    again = f"`atoms setup {agent}`"
    for name in dict.fromkeys(programs):
        if not can_run(name):
            yield Level.PROBLEM, f"it is set up to run {name}, which is no longer there", again
    if has_plugin(host):
        yield from _plugin(present, again)
    elif not programs:
        yield Level.OK, f"not set up ({again})", None
    elif missing:
        yield Level.WARNING, f"set up, but without the {', '.join(missing)}", again
    else:
        yield Level.OK, ", ".join(present), None


def _plugin(also: list[str], again: str) -> Results:
    if not can_run("atoms"):
        yield Level.PROBLEM, "the plugin runs `atoms`, which is not on PATH", "put it there"
    if twice := [kind for kind in also if kind != "hooks"]:  # the plugin's hooks give way
        detail = f"the plugin and set-up both give it the {' and the '.join(twice)}"
        yield Level.WARNING, detail, f"{again}; to keep a --registry or --card, disable the plugin"
    yield Level.OK, "the plugin, with set-up's hooks" if also else "the plugin", None


def _trust(host: Host) -> Results:
    for part in host.parts:
        if host.trust and isinstance(part, Hooks) and (skipped := untrusted(part, host.trust)):
            detail = f"it skips hooks that are untrusted, changed or off: {', '.join(skipped)}"
            yield Level.PROBLEM, detail, f"start {host.title}, and trust them under /hooks"
