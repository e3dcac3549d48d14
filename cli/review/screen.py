"""The full-screen program: keys in, lines out."""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from prompt_toolkit import Application
from prompt_toolkit.document import Document
from prompt_toolkit.filters import Condition
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout import ConditionalContainer, FormattedTextControl, HSplit, Layout, Window
from prompt_toolkit.output import ColorDepth
from prompt_toolkit.styles import Style
from prompt_toolkit.widgets import TextArea

from cli.guarding import Replays, proposal_lines
from cli.review import drawing
from cli.review.actions import Action, Question
from cli.review.context import Contexts
from cli.review.lines import Line, wrapped
from cli.review.printing import tally
from cli.review.state import ReviewState
from registry.errors import AtomsError
from registry.governance.agenda import Topic
from registry.records.vocabulary import AtomClass
from registry.text.showing import one_line

_WIDEST = 100
_EDITOR_LINES = 3
_CLASS_KEYS = {kind[0]: kind for kind in AtomClass}
# The terminal's own colours, so that it suits a light theme as well as a dark one.
_STYLE = Style.from_dict(
    {
        "key": "bold ansicyan",
        "quiet": "ansibrightblack",
        "quoted": "bold underline",
        "done": "ansigreen",
        "refused": "bold ansired",
    }
)


class Screen:
    def __init__(self, review: ReviewState, notices: list[str], replays: Replays) -> None:
        """`notices` is where the registry leaves what it would have printed."""
        self._review = review
        self._notices = notices
        self._replays = replays
        self._status = ("", "")
        self._focus = 0
        self._helping = False
        self._pending: Action | None = None  # waiting for the answer to its question
        self._editing = Condition(
            lambda: bool(self._pending) and not self._is_asking(Question.CLASS)
        )
        self._editor = TextArea(height=_EDITOR_LINES, prompt=[(drawing.KEY, " › ")])
        self._body = Window(
            FormattedTextControl(self._draw_body, focusable=True, show_cursor=False)
        )
        footer = Window(FormattedTextControl(self._draw_footer), dont_extend_height=True)
        editor = ConditionalContainer(self._editor, self._editing)
        self._app: Application[None] = Application(
            Layout(HSplit([self._body, editor, footer])),
            key_bindings=self._bindings(),
            style=_STYLE,
            color_depth=ColorDepth.MONOCHROME if os.environ.get("NO_COLOR") else None,
            full_screen=True,
        )
        self._app.ttimeoutlen = 0.05  # how long Escape waits to be the start of an arrow key
        atoms = (atom for card in review.cards for atom in card.atoms)
        self._contexts = Contexts(review.registry, atoms, self._app.invalidate)

    def run(self, opening: str = "") -> None:
        self._status = (drawing.QUIET, opening)
        with suppress(EOFError, KeyboardInterrupt):
            self._app.run()

    def _bindings(self) -> KeyBindings:
        keys = KeyBindings()
        editing = self._editing
        keys.add("c-c")(lambda _: self._quit())
        keys.add("<sigint>")(lambda _: self._quit())
        keys.add("escape", eager=True)(lambda _: self._back())
        keys.add("enter", filter=editing)(lambda _: self._answer(self._editor.text.strip()))
        keys.add("c-d", filter=~editing)(lambda _: self._quit())
        for key, step in (("up", -1), ("down", 1), ("tab", 1)):
            keys.add(key, filter=~editing)(partial(self._move_focus, step))
        keys.add("enter", filter=~editing)(lambda _: self._press("" if self._review.card else "q"))
        keys.add("<any>", filter=~editing)(lambda event: self._press(event.data))
        return keys

    def _press(self, key: str) -> None:
        review, was_helping = self._review, self._helping
        self._helping = False
        action = next((each for each in review.actions(self._focus) if each.key == key), None)
        if self._pending:
            if key in _CLASS_KEYS:
                self._answer(_CLASS_KEYS[key])
        elif key == "q":
            self._quit()
        elif key in ("?", "？"):
            self._helping = not was_helping
        elif key == "u":
            self._attempt(review.undo)
        elif key == "s" and review.card:
            self._attempt(review.skip)
        elif key == "A" and self._can_accept_all():
            self._attempt(review.accept_all)
        elif action and action.asks:
            self._ask(action)
        elif action:
            self._attempt(partial(review.take, action))
        elif len(key) == 1 and key.isprintable() and not was_helping:
            self._status = ("", f"{key} does nothing here; ? shows the keys.")

    def _ask(self, action: Action) -> None:
        self._pending, self._status = action, ("", "")
        if self._editing() and (card := self._review.card):
            self._editor.document = Document(card.text if action.draft is None else action.draft)
            self._app.layout.focus(self._editor)

    def _answer(self, answer: str) -> None:
        action = self._pending
        self._back()
        if action:
            self._attempt(partial(self._review.take, action, answer))

    def _back(self) -> None:
        self._pending, self._helping = None, False
        self._app.layout.focus(self._body)

    def _quit(self) -> None:
        if not self._app.is_done:
            self._app.exit()

    def _move_focus(self, step: int, _: KeyPressEvent) -> None:
        if card := self._review.card:
            self._focus = (self._focus + step) % len(card.atoms)

    def _attempt(self, move: Callable[[], str]) -> None:
        try:
            style, said = "class:done", move()
        except (AtomsError, OSError) as error:
            style, said = "class:refused", f"Refused: {error}"
        self._status = (style, one_line(" ".join([said, *self._notices])))
        self._notices.clear()
        self._focus = 0

    def _is_asking(self, question: Question) -> bool:
        return self._pending is not None and self._pending.asks == question

    def _can_accept_all(self) -> bool:
        return self._review.card is not None and self._review.card.topic != Topic.OPEN

    def _width(self) -> int:
        return max(20, min(self._app.output.get_size().columns, _WIDEST) - 2)

    def _draw_body(self) -> StyleAndTextTuples:
        review, card, width = self._review, self._review.card, self._width()
        taken = 2 + len(self._footer()) + (_EDITOR_LINES if self._editing() else 0)
        if self._helping:
            body = drawing.help_lines(review.actions(self._focus), width, self._can_accept_all())
        elif card:
            context = self._contexts.of(card.atoms[self._focus])
            height = self._app.output.get_size().rows - taken
            proposal = proposal_lines(card.guard, self._replays) if card.guard else []
            dropped = review.dropped(card.atoms[self._focus])
            body = drawing.card_lines(card, self._focus, context, width, height, proposal, dropped)
        else:
            body = wrapped([("", tally(review.outcomes()))], width)
        title = card.why if card else "That was the last card"
        heading = drawing.heading(title, review.position, len(review.cards), width)
        return _joined([heading, [], *body])

    def _draw_footer(self) -> StyleAndTextTuples:
        return _joined(self._footer())

    def _footer(self) -> list[Line]:
        keys: list[tuple[str, str]]
        if self._pending and self._editing():
            keys = [("Enter", self._pending.prompt), ("Ctrl-U", "clear"), ("Esc", "cancel")]
        elif self._is_asking(Question.CLASS):
            keys = [*_CLASS_KEYS.items(), ("Esc", "cancel")]
        elif self._review.card:
            keys = [(action.key, action.label) for action in self._review.actions(self._focus)]
            keys += [("A", "accept all")] * self._can_accept_all()
            keys += [("s", "skip"), ("u", "undo"), ("?", "help"), ("q", "quit")]
        else:
            keys = [("Enter", "finish"), ("u", "undo")]
        width = self._width()
        rule = [(drawing.QUIET, "─" * width)]
        return [*wrapped([self._status], width, 3), rule, *drawing.key_lines(keys, width)]


def _joined(lines: list[Line]) -> StyleAndTextTuples:
    pieces: StyleAndTextTuples = [p for line in lines for p in (("", " "), *line, ("", "\n"))]
    return pieces[:-1]
