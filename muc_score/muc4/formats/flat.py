"""The flat format of 1992: 25 numbered slots a template."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from attrs import Factory, define

from muc_score.core import limits
from muc_score.core.errors import InputError, Note, excerpt, plain
from muc_score.core.limits import CACHE_SIZE
from muc_score.core.nodes import Fill
from muc_score.formats.files import TextFile
from muc_score.muc4.formats.flat_layout import Spacing
from muc_score.muc4.objects.document import Document
from muc_score.muc4.templates.notation import format_fill, parse_fill, unquote
from muc_score.muc4.templates.slots import LABELS, SLOTS
from muc_score.muc4.templates.template import (
    FILLS,
    NO_INCIDENT,
    TEMPLATES,
    Template,
    message_key,
)
from muc_score.muc4.templates.values import BLANKS, Ambiguity
from muc_score.muc4.templates.words import as_typed

_SLOT_IDS = ("message-id", "template-id", *SLOTS)
_LAST_SLOT = len(LABELS) - 1
_NUMBER_OF = {label.replace(" ", ""): number for number, label in enumerate(LABELS)}
_ANY_LABEL = "|".join(label.replace(": ", " ?: ?") for label in LABELS)
_SLOT_LINE = re.compile(
    rf"(?:(\d\d?) ?[.)]? ?)?({_ANY_LABEL})(?![A-Z]) ?:? ?(.*)", re.IGNORECASE | re.ASCII
)
_OTHER_SLOT_LINE = re.compile(r"\d\d?\. ?[A-Z]{3}", re.IGNORECASE)
# Comments, code fences and rules such as "* * *".
_DECORATION = re.compile(r"$|;|```|~~~|(?:[-*=_#] ?){3,}$")
_COMMENT_MARK = re.compile("[;#]|//")
# Outside quotes, " ;" starts a comment. So do " # " and " // " after a closing quote.
_BEFORE_COMMENT = re.compile(
    r"""( (?: "(?:[^"\\]|\\.)*+" | [^"] )*? ) (?: \ ; | (?<=") (?: ;(?!\ ?") | \ ?(?:\#|//)\ ) )""",
    re.VERBOSE,
)
_OPTIONAL = re.compile(r"\(? ?\bOPTIONAL\b ?\)?", re.IGNORECASE)
_LABEL_WIDTH = 36
# Room for a label and for padding.
_LONGEST_LINE = 2 * limits.FILL_LENGTH.most


class _Line(NamedTuple):
    """A line that says something. ``number`` is that of the slot that it starts, if it does."""

    number: int | None
    value: str


@lru_cache(CACHE_SIZE // 4)
def _classify(raw: str) -> _Line | None:
    """Return a line's slot and value, or None if it is decoration or a comment."""
    text = plain(as_typed(raw[:_LONGEST_LINE]))
    if _DECORATION.match(text):
        return None
    if len(raw) > _LONGEST_LINE:
        limits.FILL_LENGTH.check(len(raw))
    if _COMMENT_MARK.search(text) and (commented := _BEFORE_COMMENT.match(text)):
        text = commented[1]
    found = _SLOT_LINE.match(text)
    if not found:
        return _Line(None, text)
    number = _NUMBER_OF[found[2].upper().replace(" ", "")]
    if found[1] and int(found[1]) != number:
        raise InputError(f"{LABELS[number]} is slot {number} in MUC-4, not {found[1]}")
    return _Line(number, found[3])


@define
class _Draft:
    """The template being read."""

    message_id: str
    line: int
    id: str = ""
    optional: bool = False
    seen: set[int] = Factory(set)
    slots: dict[str, tuple[Fill, ...]] = Factory(dict)


class _Reader:
    """Reads the lines of one flat file into templates."""

    def __init__(self, name: str, is_lenient: bool) -> None:
        self._is_lenient = is_lenient
        self.name = name
        self.templates: list[Template] = []
        self.notes: list[Note] = []
        self._messages: dict[str, list[Template]] = {}
        self._draft: _Draft | None = None
        self._slot = 0
        self._all_complete = True
        self._spacing = Spacing()

    def read(self, lines: Iterable[str]) -> None:
        """Read all the lines of a file into ``templates`` and ``notes``."""
        line = 0
        try:
            for line, raw in enumerate(lines, start=1):
                classified = _classify(raw)
                if classified is None:
                    continue
                number, value = classified
                if number is None:
                    self._continue(value, raw, line)
                else:
                    self._spacing.start_slot(raw, line, is_first=not number)
                    self._start_slot(number, value, line)
            self._refuse_truncation()
            self._finish()
        except InputError as error:
            raise InputError(error.cause, self.name, error.line or line) from None

    def _start_slot(self, number: int, value: str, line: int) -> None:
        """Take a line that has a slot's label. Slot 0 starts a new template."""
        draft = self._draft
        if number == 0:
            self._start(value, line)
            return
        if draft is None:
            raise InputError(f"slot {number} comes before any '0. {LABELS[0]}' line")
        if number in draft.seen:
            raise InputError(f"slot {number} ({LABELS[number]}) is given twice")
        draft.seen.add(number)
        self._slot = number
        if number == 1:
            self._set_id(draft, value)
        elif value not in BLANKS:
            self._add_fill(draft, value, line)

    def _start(self, value: str, line: int) -> None:
        self._finish()
        message_id = unquote(value.partition(" ")[0])
        if message_id in BLANKS:
            raise InputError("the message id is blank")
        self._draft = _Draft(message_id, line, seen={0})
        self._slot = 0

    def _set_id(self, draft: _Draft, value: str) -> None:
        rest, marks = _OPTIONAL.subn("", value)
        draft.id = rest.strip().partition(" ")[0]
        draft.optional = bool(marks)

    def _continue(self, value: str, raw: str, line: int) -> None:
        """Take an unlabelled line as a further fill, or as prose around the templates."""
        draft = self._draft
        has_ended = self._slot == _LAST_SLOT or (
            draft and self._slot == 1 and draft.id == NO_INCIDENT
        )
        if draft and not has_ended and _OTHER_SLOT_LINE.match(value) and not raw[0].isspace():
            raise InputError(f"{excerpt(value)} is no slot of a MUC-4 template, or is truncated")
        if draft is None or self._is_prose(draft, value, raw, line):
            self._note(f"skipped text that is no slot or fill: {excerpt(value)}", line)
        elif self._slot < 2:
            raise InputError(f"{LABELS[self._slot]} takes one line, but {excerpt(value)} follows")
        else:
            self._add_fill(draft, value, line)

    def _is_prose(self, draft: _Draft, value: str, raw: str, line: int) -> bool:
        if self._slot < 2:
            return self._slot == 1 and draft.id == NO_INCIDENT
        return self._spacing.is_prose(_SLOT_IDS[self._slot], value, raw, line)

    def _add_fill(self, draft: _Draft, value: str, line: int) -> None:
        """Add the fill on one line to the slot that is being read."""
        slot = _SLOT_IDS[self._slot]
        fill, problems = parse_fill(slot, value)
        for problem in problems:
            if isinstance(problem, Ambiguity) and not self._is_lenient:
                raise InputError(problem)
            self._note(problem, line)
        if fill.values or fill.tag_forms:
            placed = Fill(fill.values, fill.forms, fill.tags, fill.tag_forms, fill.optional, line)
            if slot in draft.slots:
                draft.slots[slot] += (placed,)
                FILLS.check(len(draft.slots[slot]))
            else:
                draft.slots[slot] = (placed,)

    def _refuse_truncation(self) -> None:
        """Raise an error if the last template ends before its last slot.

        A file cut short differs from one that leaves its blank slots out all along.
        """
        draft = self._draft
        if draft is None or not self._all_complete or draft.id == NO_INCIDENT:
            return
        if self._slot < _LAST_SLOT and draft.seen == set(range(self._slot + 1)):
            raise InputError(
                f"the last template ({draft.message_id}) is truncated: "
                f"it ends after slot {self._slot} of {_LAST_SLOT}"
            )

    def _finish(self) -> None:
        """Add the template that is being read to the others, with notes on what was odd about
        it.
        """
        draft = self._draft
        if draft is None:
            return
        siblings = self._messages.setdefault(message_key(draft.message_id), [])
        TEMPLATES.check(len(siblings) + 1, line=draft.line)
        template_id = draft.id
        if template_id in BLANKS:
            template_id = str(len(siblings) + 1) if draft.slots else NO_INCIDENT
            if draft.slots:
                self._note(
                    f"a template with fills has no number; read as {template_id}", draft.line
                )
        template = Template(draft.message_id, template_id, draft.slots, draft.optional, draft.line)
        if template_id != NO_INCIDENT:
            self._check_id(template, siblings)
            if len(draft.seen) < len(LABELS):
                self._all_complete = False
                missing = ", ".join(str(n) for n in range(len(LABELS)) if n not in draft.seen)
                self._note(f"slots left out, and read as blank: {missing}", draft.line)
        siblings.append(template)
        self.templates.append(template)

    def _check_id(self, template: Template, siblings: list[Template]) -> None:
        twin = next((sibling for sibling in siblings if sibling.id == template.id), None)
        if twin is None:
            return
        cause = f"repeated template id {template.id} in {template.message_id}"
        if twin == template:
            raise InputError(f"{cause}: it is a copy of line {twin.line}", line=template.line)
        self._note(f"{cause}, first at line {twin.line}; both are scored", template.line)

    def _note(self, cause: str, line: int) -> None:
        self.notes.append(Note(cause, self.name, line))


def read_flat(text: TextFile, is_lenient: bool = False) -> Document:
    reader = _Reader(text.name, is_lenient)
    reader.read(_lines(text.content))
    return Document(tuple(reader.templates), text.name, tuple(reader.notes), format="flat")


def _lines(content: str, block: int = 2**20) -> Iterable[str]:
    """Split a block at a time, so that a refusal comes before a huge file is split."""
    start = 0
    content = content.removesuffix("\n")
    while start <= len(content):
        end = content.find("\n", start + block)
        end = len(content) if end < 0 else end
        yield from content[start:end].split("\n")
        start = end + 1


def write_flat(templates: Iterable[Template]) -> str:
    return "\n".join(map(_template_text, templates))


def _template_text(template: Template) -> str:
    """Return one template as a flat file has it."""
    for name in (template.message_id, template.id):
        if " " in name:
            raise InputError(f"a flat file cannot hold the id {excerpt(name)}: it has a space")
    blank = "-" if template.is_incident else NO_INCIDENT
    values = [
        [template.message_id],
        [template.id + (" (OPTIONAL)" if template.optional else "")],
        *(
            [format_fill(slot, fill) for fill in template.slots.get(slot, ())] or [blank]
            for slot in SLOTS
        ),
    ]
    return "".join(
        f"{f'{number}.':<4}{label}".ljust(_LABEL_WIDTH)
        + f"\n{' ' * _LABEL_WIDTH}".join(fills)
        + "\n"
        for number, (label, fills) in enumerate(zip(LABELS, values, strict=True))
    )
