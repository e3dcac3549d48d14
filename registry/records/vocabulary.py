"""The closed sets of words that records use."""

from enum import StrEnum

EVERYWHERE = "*"  # the project of a rule that binds all projects; None means unknown

# Engines, by the names that runs give them.
OFFLINE, LLM, AGENT, LEARN = "offline", "llm", "agent", "learn"
MODEL_READERS = (LLM, AGENT)  # they read a turn for all of its atoms
SPLIT, RESCUE, REPLACE = "split", "rescue", "replace"
QUOTING_DECISIONS = (SPLIT, RESCUE, REPLACE)  # somebody chose the very words of their atoms

# Reasons for a drop which say that the words are somebody else's.
OWN_SUMMARY, QUOTATION = "own summary", "quote"


class AtomClass(StrEnum):
    LAW = "law"
    VALUE = "value"
    DIRECTIVE = "directive"
    CONSTRAINT = "constraint"
    QUESTION = "question"
    BRANCH_VECTOR = "branch-vector"


RULE_CLASSES = frozenset({AtomClass.LAW, AtomClass.VALUE, AtomClass.CONSTRAINT})


class State(StrEnum):
    RAW = "RAW"
    CLEANED = "CLEANED"
    ELEVATED = "ELEVATED"


class Scope(StrEnum):
    STANDING = "standing"
    TASK = "task"


class Status(StrEnum):
    OPEN = "OPEN"
    DONE = "DONE"
    ANSWERED = "ANSWERED"
    COLLAPSED = "COLLAPSED"
    SUPERSEDED = "SUPERSEDED-BY"  # always followed by ":" and an ID
    RETRACTED = "RETRACTED"


class Actor(StrEnum):
    """Who made a record. Only a person's word confirms an atom."""

    PERSON = "person"
    AGENT = "agent"
    ENGINE = "engine"


class GuardAction(StrEnum):
    """What a guard does about a tool call that it matches, the mildest first."""

    WARN = "warn"
    ASK = "ask"
    DENY = "deny"


def scope_for(kind: AtomClass, claimed: Scope) -> Scope:
    """What somebody calls a law or a value stands; any other class has the scope claimed."""
    return Scope.STANDING if kind in (AtomClass.LAW, AtomClass.VALUE) else claimed
