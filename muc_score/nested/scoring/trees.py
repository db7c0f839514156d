"""From the answers of a gold or prediction to its trees, with each fault placed in its file."""

from collections.abc import Mapping

from muc_score.core.errors import InputError, Note, at
from muc_score.core.nodes import Message, Node
from muc_score.formats.answers import Answer, Answers, ParsedFile
from muc_score.formats.python_data import as_data
from muc_score.nested.scoring.building import Builder


class _WithConfidentBlanks(Message):
    """A prediction that has a confidence for some of the values that it leaves blank."""

    __slots__ = ("_confidences",)

    def __init__(
        self, message_id: str, tree: Node, confidences: Mapping[tuple[str, str], object]
    ) -> None:
        super().__init__(message_id, tree)
        self._confidences = confidences

    def confidence_of_blank(self, label: str, slot: str) -> object:
        return self._confidences.get((label, slot))


def refuse_too_deep(read: Answers) -> None:
    """Raise an error that names the first answer that is nested too deeply, if any is.

    The planner looks at all the answers at once, so its own error can't say which one it was.
    """
    for answer in read.answers:
        with at(answer.record.file, answer.record.line, answer.id or ""):
            as_data(answer.content)


def trees_of(
    read: Answers, answers: dict[str, Answer], builder: Builder, key: Mapping[str, Message]
) -> ParsedFile[Message]:
    """Return a tree for each answer. For a prediction, ``key`` has the gold's trees.

    Each answer's data is let go once it has its tree, so that a large file isn't held twice.
    """
    parsed: ParsedFile[Message] = ParsedFile(
        read.name, notes=read.notes, unreadable=read.unreadable
    )
    is_key = read.options.side == "key"
    for name, answer in answers.items():
        tree = _tree(builder, answer, read, key.get(name))
        blanks = builder.confident_blanks
        parsed.contents[name] = (
            _WithConfidentBlanks(name, tree, blanks) if blanks else Message(name, tree)
        )
        parsed.ids[name] = name
        parsed.records[name] = answer.record = answer.record.place(with_value=is_key)
        answer.content = None
    return parsed


def _tree(builder: Builder, answer: Answer, read: Answers, key: Message | None) -> Node:
    """Build one answer's tree, and report any limit that it breaks or date that is in doubt."""
    try:
        tree = builder.tree(answer.content, key.tree if key else None)
    except InputError as error:
        read.refuse(answer, error)
        return builder.tree(None)
    while builder.fills.doubts:
        doubt = answer.record.error(f"{answer.id}: {builder.fills.doubts.pop()}")
        if read.options.strict:
            raise doubt
        cause = f"{doubt.cause}, so only the same text matches it"
        read.notes.append(Note(cause, doubt.file, doubt.line))
    return tree
