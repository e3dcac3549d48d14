"""Splits a script into simple commands, with tree-sitter. Importing this loads the parser."""

import re
from collections.abc import Iterator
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


class Simple(NamedTuple):
    """A command's words, with its redirections set apart."""

    words: list[Word]
    targets: list[str]  # the files that its output is sent to
    fed: list[str]  # its here-documents and here-strings
    shells: tuple[int, ...]  # the subshells that it runs in, from the outermost


class _Token(NamedTuple):
    node: Node
    owner: int | None  # the command or redirection that it is a part of
    shells: tuple[int, ...]


def simple_commands(script: str) -> list[Simple]:
    """In the order in which they start. What has a syntax error gives the parts that have none."""
    source = script.encode(errors="replace")
    tree = Parser(_BASH).parse(source)
    found: list[tuple[int, Simple]] = []
    scopes: list[tuple[Node, tuple[int, ...]]] = [(tree.root_node, ())]
    for scope, shells in scopes:
        tokens = list(_tokens(scope, shells))
        found += _grouped(tokens, source)
        for token in tokens:
            scopes += ((each, (*token.shells, each.id)) for each in _substitutions(token.node))
    return [simple for _, simple in sorted(found, key=lambda each: each[0])]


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
    fed: list[str] = []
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
            yield pieces[-1][-1].end_byte, _simple(pieces, fed, within)
            pieces, fed = [], []
        if ends or node.type == "file_descriptor":
            continue
        if node.type == "heredoc_start":
            fed.append(bodies.get(owner, ""))
        if pieces and not gap and _OPERATORS.isdisjoint((node.type, pieces[-1][-1].type)):
            pieces[-1].append(node)
        else:
            pieces.append([node])
        within = shells
    if pieces:
        yield end, _simple(pieces, fed, within)


def _simple(pieces: list[list[Node]], fed: list[str], shells: tuple[int, ...]) -> Simple:
    simple = Simple([], [], fed, shells)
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
