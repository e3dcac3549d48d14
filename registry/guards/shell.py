"""Splits a script into simple commands, with tree-sitter. Importing this loads the parser."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

from registry.guards.words import UNKNOWN, Word

_BASH = Language(tree_sitter_bash.language())

_COMMANDS = {"command", "declaration_command", "unset_command"}
_REDIRECTS = {"file_redirect", "heredoc_redirect", "herestring_redirect"}
_SUBSTITUTIONS = {"command_substitution", "process_substitution"}
_EXPANSIONS = {*_SUBSTITUTIONS, "simple_expansion", "expansion", "arithmetic_expansion", "array"}
_QUOTATIONS = {"string", "raw_string", "ansi_c_string"}
_WHOLE = {*_EXPANSIONS, *_QUOTATIONS, "heredoc_body"}
_JOINED = {"command_name", "concatenation", "variable_assignment", "brace_expression"}
_WRITING = {">", ">>", ">|", "&>", "&>>"}
_OPERATORS = {*_WRITING, "<", "<&", ">&", "<<", "<<-", "<<<"}
_SEPARATORS = {"&&", "||", "|", "|&", ";", "&"}

_ESCAPE = re.compile(r"\\\n|\\(.)")
_ESCAPE_IN_QUOTES = re.compile(r'\\\n|\\([$`"\\])')
_BACKQUOTED = re.compile(r"\\.|`([^`]*)`")

# The parser can take quadratic time in these marks, so no more of a script than this is read.
_MARKS = re.compile(r"[|&;(<>]")
_MOST_MARKS, _MOST_CHARACTERS, _MOST_TOKENS = 3000, 1_000_000, 10_000


class Simple(NamedTuple):
    """A command's words, with its redirections set apart."""

    words: list[Word]
    targets: list[str]  # the files that its output is sent to
    fed: list[str]  # its here-documents and here-strings
    backquoted: list[str]  # scripts in its here-documents, where the parser sees only text
    shells: tuple[int, ...]  # the subshells that it runs in, from the outermost


class _Token(NamedTuple):
    node: Node
    owner: int | None  # the command or redirection that it is a part of
    shells: tuple[int, ...]


def simple_commands(script: str) -> list[Simple]:
    """In the order in which they start. As a shell does, it stops at the line of a syntax error."""
    source = _bounded(script).encode(errors="replace")
    tree = Parser(_BASH).parse(source)
    end = source.find(b"\n", _first_error(tree.root_node)) % (len(source) + 1)
    found: list[tuple[int, Simple]] = []
    scopes: list[tuple[Node, tuple[int, ...]]] = [(tree.root_node, ())]
    for scope, shells in scopes:
        tokens = list(islice(_tokens(scope, shells), _MOST_TOKENS))
        found += (each for each in _grouped(tokens, source) if each[0] <= end)
        for token in tokens:
            scopes += ((each, (*token.shells, each.id)) for each in _substitutions(token.node))
    return [simple for _, simple in sorted(found, key=lambda each: each[0])]


def _bounded(script: str) -> str:
    mark = next(islice(_MARKS.finditer(script, 0, _MOST_CHARACTERS), _MOST_MARKS, None), None)
    end = mark.start() if mark else _MOST_CHARACTERS
    return script if len(script) <= end else script[:end].rpartition("\n")[0]


def _first_error(root: Node) -> int:
    """Where it starts, or else where the script ends."""
    node = root
    while inner := next((each for each in node.children if _is_broken(each, node)), None):
        node = inner
    return node.start_byte if root.has_error else root.end_byte


def _is_broken(node: Node, parent: Node) -> bool:
    """An error may span the whole commands before it, up to a stray keyword or quote."""
    is_stray = parent.is_error and not node.is_named and node.type not in _SEPARATORS
    return node.has_error or is_stray


def _tokens(scope: Node, shells: tuple[int, ...]) -> Iterator[_Token]:
    stack = [_Token(child, None, shells) for child in reversed(scope.children)]
    while stack:
        node, owner, shells = token = stack.pop()
        if node.type in _WHOLE or not node.child_count:
            yield token
            continue
        if node.type in _COMMANDS or node.type in _REDIRECTS:
            owner = node.id
        elif node.type not in _JOINED:
            owner = None
        if node.type == "subshell":
            shells = (*shells, node.id)
        stack += (_Token(child, owner, shells) for child in reversed(node.children))


def _substitutions(node: Node) -> Iterator[Node]:
    stack = [node]
    while stack:
        if (node := stack.pop()).type in _SUBSTITUTIONS:
            yield node
        else:
            stack += node.children


def _grouped(tokens: list[_Token], source: bytes) -> Iterator[tuple[int, Simple]]:
    """Commands are cut by what stands between tokens, as a shell cuts them.

    The tree cannot be trusted with that: it gives the words after a redirection to the
    redirection, and at times runs a command on into the next line.
    """
    pieces: list[list[Node]] = []
    bodies: dict[int | None, str] = {
        owner: _text(node) for node, owner, _ in tokens if node.type == "heredoc_body"
    }
    documents: list[tuple[str, str]] = []  # the delimiter and the body of each
    end = 0
    within: tuple[int, ...] = ()
    for node, owner, shells in tokens:
        text = source[node.start_byte : node.end_byte]
        gap = (source[end : node.start_byte] + text[: -len(text.lstrip())]).replace(b"\\\n", b"")
        end = node.end_byte
        ends = owner is None or node.type in (
            *_SEPARATORS,
            "comment",
            "heredoc_body",
            "heredoc_end",
        )
        if pieces and (ends or b"\n" in gap):
            yield pieces[0][0].start_byte, _simple(pieces, documents, within)
            pieces, documents = [], []
        if ends or node.type == "file_descriptor":
            continue
        if node.type == "heredoc_start":
            documents.append((_text(node), bodies.get(owner, "")))
        if pieces and not gap and _OPERATORS.isdisjoint((node.type, pieces[-1][-1].type)):
            pieces[-1].append(node)
        else:
            pieces.append([node])
        within = shells
    if pieces:
        yield pieces[0][0].start_byte, _simple(pieces, documents, within)


def _simple(
    pieces: list[list[Node]], documents: list[tuple[str, str]], shells: tuple[int, ...]
) -> Simple:
    expanded = (body for delimiter, body in documents if set(delimiter).isdisjoint("'\"\\"))
    backquoted = [script for body in expanded for script in _BACKQUOTED.findall(body) if script]
    simple = Simple([], [], [body for _, body in documents], backquoted, shells)
    operator = None
    for nodes in pieces:
        if nodes[0].type in _OPERATORS:
            operator = nodes[0].type
            continue
        word = _word(nodes)
        if operator is None:
            simple.words.append(word)
        elif operator in _WRITING:
            simple.targets.append(word.text)
        elif operator == "<<<":
            simple.fed.append(word.text)
        operator = None
    return simple


def _word(nodes: list[Node]) -> Word:
    parts = [_value(node) for node in nodes]
    quoted = next((at for at, node in enumerate(nodes) if node.type in _QUOTATIONS), None)
    return Word("".join(parts), None if quoted is None else sum(map(len, parts[:quoted])))


def _value(node: Node) -> str:
    if node.type in _EXPANSIONS:
        return UNKNOWN
    if node.type == "raw_string":
        return _text(node)[1:-1]
    if node.type == "ansi_c_string":
        return _text(node)[2:-1].replace("\\n", "\n").replace("\\'", "'")
    if node.type == "string":
        return _ESCAPE_IN_QUOTES.sub(r"\1", _unexpanded(node)[1:].removesuffix('"'))
    return _ESCAPE.sub(r"\1", _text(node).lstrip())


def _unexpanded(string: Node) -> str:
    source, start, parts = string.text or b"", 0, []
    for child in string.children:
        if child.type in _EXPANSIONS:
            opening = len(child.text or b"") - len((child.text or b"").lstrip())
            parts.append(source[start : child.start_byte - string.start_byte + opening])
            start = child.end_byte - string.start_byte
    return UNKNOWN.join(part.decode(errors="replace") for part in (*parts, source[start:]))


def _text(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")
