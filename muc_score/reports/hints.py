"""The lines of a report on what strictness cost, and on a score that chance could explain."""

import shlex

from muc_score.core.errors import excerpt, listed
from muc_score.reports.render import Block, Code, Paragraph, percent
from muc_score.scoring.scores import Scores

_CHANCE_WORTH_SAYING = 0.2


def worth_checking(result: Scores) -> list[Block]:
    """Return each hint, and the chance level if it is high, with the option to paste below it."""
    blocks: list[Block] = []
    for hint in result.hints:
        wanted, given = (excerpt(value) if value else "a blank" for value in hint.example)
        sentence = (
            f"About {percent(hint.gain)} points are lost on {hint.cause}, such as {wanted} and "
            f"{given}. If those are right, add:"
        )
        blocks += [Paragraph(sentence), Code(hint.option)]
    return blocks + _chance(result)


def _chance(result: Scores) -> list[Block]:
    chance = result.chance_in_detail
    if chance is None or chance.f1 < max(_CHANCE_WORTH_SAYING, (result.overall.f1 or 0) / 2):
        return []
    sentence = f"Another document's gold would score about {percent(chance.f1, 0)} by chance"
    sentence += f", mostly in {listed(chance.fields)}." if chance.fields else "."
    if chance.value is None:
        return [Paragraph(sentence)]
    advice = f"If {excerpt(chance.value)} means that there is no answer, add:"
    return [Paragraph(f"{sentence} {advice}"), Code(f"--blank {shlex.quote(chance.value)}")]
