"""``muc-score review``"""

import sys
import textwrap
from typing import Any

import click

from muc_score.api.review import Review
from muc_score.cli import options
from muc_score.cli.console import say, show, show_notes
from muc_score.errors import InputError, plain
from muc_score.muc4.formats.texts import texts_for
from muc_score.muc4.scoring.mismatches import Mismatch
from muc_score.muc4.templates.notation import format_fill
from muc_score.reports.passages import Passages
from muc_score.reports.render import WIDTH
from muc_score.schema.node import Fill
from muc_score.schema.verdict import Grade

_GRADE_KEYS = {"c": Grade.CORRECT, "p": Grade.PARTIAL, "i": Grade.INCORRECT}
_ACCEPT_KEYS = ("\r", "\n", "a", "y")
_PROMPT = "[Enter] accept  [c]orrect  [p]artial  [i]ncorrect  [s]kip  [u]ndo  [q]uit"


@click.command("review")
@options.key_option
@click.argument("response", type=options.FILE)
@click.option(
    "--history", required=True, type=options.FILE, help="Where rulings are kept. It may be new."
)
@options.texts_option
@options.scorer_options()
@options.verbose_option
def command(
    key: str,
    response: str,
    history: str,
    texts: tuple[str, ...] | None,
    verbose: bool,
    **settings: Any,
) -> None:
    """Rule on the mismatches that have no ruling, one key press each.

    Each ruling is saved at once, so you can stop at any time and carry on later.
    """
    review = Review(key, response, history, **settings)
    bodies, text_notes = texts_for(texts, review.message_ids)
    show_notes([*review.notes, *text_notes], verbose)
    try:
        while mismatch := review.current():
            if not _ask(review, mismatch, bodies.get(mismatch.message_id)):
                break
    finally:
        say(f"{review.made} ruling(s) saved to {history}; {review.remaining} mismatch(es) left.")


def _ask(review: Review, mismatch: Mismatch, text: str | None) -> bool:
    """Act on one decision. Return False to quit."""
    choice = 0
    show(_question(mismatch, choice, text, review.remaining))
    while (pressed := _read_key()) not in ("q", ""):
        key = mismatch.keys[choice]
        if pressed in _GRADE_KEYS or (pressed in _ACCEPT_KEYS and not choice):
            grade = _GRADE_KEYS.get(pressed, mismatch.proposal.grade)
            review.rule(mismatch.ruling(grade, key))
            show(f"Ruled {grade.name.lower()}.")
        elif pressed == "s":
            review.skip(mismatch)
        elif pressed == "u":
            show("Undone." if review.undo() else "Nothing to undo.")
        elif pressed == "k":
            choice = (choice + 1) % len(mismatch.keys)
            show(_question(mismatch, choice, text, review.remaining))
            continue
        else:
            continue
        return True
    return False


def _read_key() -> str:
    """One key press, or one line of piped input. The end of input is an empty string."""
    if sys.stdin is None:
        raise InputError("review reads your keys from standard input, which is closed")
    if not sys.stdin.isatty():
        line = sys.stdin.readline()
        return line.strip()[:1].lower() or line[-1:]
    try:
        return click.getchar()[:1].lower()
    except EOFError:
        return ""


def _question(mismatch: Mismatch, choice: int, text: str | None, remaining: int) -> str:
    def spelt(fill: Fill) -> str:
        return format_fill(mismatch.slot, fill)

    key, response = mismatch.keys[choice], mismatch.response
    fields = {"key": spelt(key), "response": spelt(response)}
    if others := [spelt(fill) for fill in mismatch.keys if fill is not key]:
        fields["also in key"] = f"{'; '.join(others)} (press k to rule against the next)"
    if text is not None:
        fields["text"] = Passages(text).around([*response.tags, *response.values, *key.values])
    if not choice:
        fields["proposal"] = f"{mismatch.proposal.grade.name.lower()} ({mismatch.proposal.rule})"
    place = f"{mismatch.message_id}, template {mismatch.template_id}, {mismatch.slot}"
    lines = [
        textwrap.fill(
            plain(value), WIDTH, initial_indent=f"  {label:<12}", subsequent_indent=" " * 14
        )
        for label, value in fields.items()
    ]
    return "\n".join(["", plain(f"{place} ({remaining} left)"), *lines, _PROMPT])
