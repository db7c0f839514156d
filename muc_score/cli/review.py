"""The command ``muc-score review``, which asks the user to rule on near misses."""

import sys
import textwrap
from typing import Any

import click

from muc_score.api.review import Review
from muc_score.cli import options
from muc_score.cli.console import say, show, show_notes
from muc_score.core.errors import InputError, plain
from muc_score.core.verdicts import Grade
from muc_score.muc4.formats.texts import texts_for
from muc_score.reports.render import WIDTH, percent
from muc_score.scoring.review import Question
from muc_score.values.passages import Passages

_GRADE_KEYS = {"c": Grade.CORRECT, "p": Grade.PARTIAL, "i": Grade.INCORRECT, "n": Grade.INCORRECT}
_ACCEPT_KEYS = ("\r", "\n", "a", "y")
_ALWAYS = "[s]kip  [u]ndo  [q]uit"


@click.command("review")
@options.key_option
@click.argument("responses", nargs=-1, required=True, type=options.FILE, metavar="RESPONSE...")
@click.option(
    "--history", required=True, type=options.FILE, help="Where rulings are kept. It may be new."
)
@click.option("--yes", is_flag=True, help="Record the judge's verdicts on pairs without asking.")
@click.option(
    "--ask", metavar="MODEL", help="Send the pairs to a chat model, and record its verdicts."
)
@click.option("--limit", type=click.IntRange(0), metavar="N", help="Send at most N questions.")
@click.option(
    "--timeout",
    type=click.FloatRange(0, min_open=True),
    default=120,
    show_default=True,
    metavar="SECONDS",
    help="With --ask, wait this long for the reply to one question.",
)
@options.texts_option
@options.scorer_options()
@options.verbose_option
def command(
    key: str,
    responses: tuple[str, ...],
    history: str,
    yes: bool,
    ask: str | None,
    limit: int | None,
    timeout: float,
    texts: tuple[str, ...] | None,
    verbose: bool,
    **settings: Any,
) -> None:
    """Rule on the near misses that have no ruling, one key press each.

    Each ruling is saved at once, so you can stop at any time and carry on later. --ask uses the
    variables OPENAI_API_KEY and OPENAI_BASE_URL.
    """
    if limit is not None and not ask:
        raise InputError("--limit is for --ask")
    review = Review(key, responses, history, **settings)
    bodies, text_notes = texts_for(texts, [message.id for message in review.queue.runs[0]])
    show_notes([*review.queue.notes, *text_notes], verbose)
    say(_standing(review))
    try:
        if ask:
            _ask_a_model(review, ask, limit, timeout)
        elif yes:
            review.record_proposals()
        else:
            bodies = {**review.queue.texts, **bodies}
            while (question := next(review.waiting(), None)) and _ask(
                review, question, bodies.get(question.message_id)
            ):
                pass
    finally:
        left = sum(not question.is_second_look for question in review.questions)
        if review.made:
            say(_standing(review))
        say(f"{review.made} ruling(s) saved to {history}; {left} mismatch(es) left.")


def _standing(review: Review) -> str:
    return f"F is {', '.join(percent(f1, 2) for f1 in review.scores())}."


def _ask_a_model(review: Review, model: str, limit: int | None, timeout: float) -> None:
    from muc_score.api.asking import ask

    if failures := ask(review, model, limit, timeout, say):
        reasons = ", ".join(f"{reason} ({count})" for reason, count in failures.most_common())
        cause = f"{failures.total()} question(s) got no verdict: {reasons}. A rerun asks them again"
        if not review.made:
            raise InputError(cause)
        say(cause)


def _ask(review: Review, first: Question, text: str | None) -> bool:
    """Ask one question and act on the answer. Return False to quit."""
    choices, question = [first, *first.others], first
    show(_worded(question, text, len(review.questions)))
    while (pressed := _read_key()) not in ("q", ""):
        proposed = (
            question.proposal.grade if question.proposal and pressed in _ACCEPT_KEYS else None
        )
        grade = _GRADE_KEYS.get(pressed, proposed)
        if grade is not None and not (question.is_group and grade is Grade.PARTIAL):
            review.rule(question, grade)
            show(f"Ruled {grade.name.lower()}. {_standing(review)}")
        elif pressed == "s":
            review.skip(question)
        elif pressed == "f" and question.parts:
            review.split(question)
        elif pressed == "u":
            show(f"Undone. {_standing(review)}" if review.undo() else "Nothing to undo.")
        elif pressed == "k":
            question = choices[(choices.index(question) + 1) % len(choices)]
            show(_worded(question, text, len(review.questions)))
            continue
        else:
            continue
        return True
    return False


def _read_key() -> str:
    """Return one key press, or one line of piped input. The end of input is an empty string."""
    if sys.stdin is None:
        raise InputError("review reads your keys from standard input, which is closed")
    if not sys.stdin.isatty():
        line = sys.stdin.readline()
        return line.strip()[:1].lower() or line[-1:]
    try:
        return click.getchar()[:1].lower()
    except EOFError:
        return ""


def _worded(question: Question, text: str | None, remaining: int) -> str:
    """Return a question as the terminal shows it, with the keys that answer it."""
    fields = dict(question.shown)
    if text is not None:
        fields["text"] = Passages(text).around(list(question.words))
    if question.is_group:
        keys = "[Enter] accept  [n]o" + ("  [f]ield by field" if question.parts else "")
    else:
        keys = "[Enter] accept  [c]orrect  [p]artial  [i]ncorrect"
        if proposal := question.proposal:
            fields["proposal"] = f"{proposal.grade.name.lower()} ({proposal.rule})"
    lines = [
        textwrap.fill(
            plain(value), WIDTH, initial_indent=f"  {label:<12}", subsequent_indent=" " * 14
        )
        for label, value in fields.items()
    ]
    return "\n".join(
        ["", plain(f"{question.place} ({remaining} left)"), *lines, f"{keys}  {_ALWAYS}"]
    )
