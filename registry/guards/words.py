"""A program's arguments, read by the conventions that nearly all programs keep."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

UNKNOWN = "\ufffd"  # stands in a word for what only running it would tell, such as $HOME
ASSIGNMENT = re.compile(r"[A-Za-z_]\w*\+?=")

_FOLDER = "-C"  # to git, make, tar and most others
_MESSAGES = ("-m", "--message", "--title", "--body")  # a text follows, whatever it looks like
_LETTERS = re.compile(r"-([A-Za-z]+|\d+)")
_SPELT_OUT = re.compile(r"--.*|-(?=[a-z-]{4})[a-z][a-z-]*[aeiou][a-z-]*")  # not -rf, but -name
_TURNED_OFF = re.compile(r"--no-.*|.*=false")
_SUBCOMMAND = re.compile(r"[A-Za-z][\w:-]*")


class Word(NamedTuple):
    text: str  # without its quotes and escapes
    quoted_from: int | None = None  # where in the text the first quotation starts


class Argument(NamedTuple):
    text: str
    is_option: bool = False
    follows: str | None = None  # the option whose value it may be
    is_value: bool = False  # it surely is, as in --base=main


def arguments_of(words: Iterable[Word]) -> Iterator[Argument]:
    """One for each option, so `-rf` gives two, and one for each operand or value."""
    words = iter(words)
    option = None
    for word in words:
        if word.text == "--":
            yield Argument("--", is_option=True)
            yield from (Argument(rest.text) for rest in words)
            return
        # People quote a message, and hardly ever an option: `-m "--amend"`.
        is_text = option in _MESSAGES or (option and word.quoted_from == 0)
        names, value = ([], None) if is_text else _options_in(word)
        if not names:
            yield Argument(word.text, follows=option, is_value=option == _FOLDER)
        yield from (Argument(name, is_option=True) for name in names)
        if value is not None:
            yield Argument(value, follows=names[-1], is_value=True)
        takes_value = names and value is None and not _TURNED_OFF.fullmatch(names[-1])
        option = names[-1] if takes_value else None


def doubtful_options(arguments: Iterable[Argument]) -> Iterator[Argument]:
    """Those that were taken for a value only because of their quotes: `--fill '--draft'`."""
    for each in arguments:
        if each.follows not in (None, *_MESSAGES) and not each.is_value and " " not in each.text:
            yield from (Argument(name, is_option=True) for name in _options_in(Word(each.text))[0])


def _options_in(word: Word) -> tuple[list[str], str | None]:
    """The options that a word names, and the value that is joined to the last."""
    name, equals, value = word.text.partition("=")
    bare = name if name.startswith("--") else name[: word.quoted_from or None]
    if _SPELT_OUT.fullmatch(bare):
        if value == "false":  # the opposite of the option, and so another
            return [word.text], None
        return [name], value if equals else None
    if not (letters := _LETTERS.match(bare)):
        return [], None
    names = [letters[0]] if letters[1].isdigit() else [f"-{each}" for each in letters[1]]
    return names, word.text[letters.end() :].removeprefix("=") or None


def holds(given: Sequence[Argument], wanted: Sequence[Argument], *, leading: bool = False) -> bool:
    """Whether the wanted options are all given, in any order, and the operands in theirs.

    With `leading`, a name that opens `wanted` is a subcommand, which no operand may precede.
    """
    options = {each.text for each in given if each.is_option}
    if any(each.is_option and each.text not in options for each in wanted):
        return False
    values = {(each.follows, each.text) for each in given if each.follows}
    operands = (each for each in given if not each.is_option and not each.is_value)
    for position, each in enumerate(wanted):
        if each.is_option or (each.follows, each.text) in values:
            continue
        first = leading and position == 0 and bool(_SUBCOMMAND.fullmatch(each.text))
        if each.is_value or not _reach(each, operands, first=first):
            return False
    return True


def _reach(wanted: Argument, operands: Iterator[Argument], *, first: bool) -> bool:
    """Use up the operands as far as this one."""
    strayed = False
    for operand in operands:
        # Past another operand, what follows an option is its value: `pr list --search create`.
        if operand.text == wanted.text and not (strayed and operand.follows):
            return True
        strayed = strayed or operand.follows in (None, wanted.follows)
        if strayed and first:
            break
    return False
