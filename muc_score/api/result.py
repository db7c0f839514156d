"""The result of scoring, as users see it."""

import re
from typing import Any

from muc_score.scoring.scores import Scores

_NOT_IN_A_METRICS_NAME = re.compile(r"[^\w .-]")


class Result(Scores):
    """The scores of one prediction.

    ``overall`` is the headline ``Tally``. ``meta_slot``, ``object_tot``, ``ff_object_tot`` and
    ``pseudo_tot`` map row names to tallies, and each is computed when it is first read.
    So is ``whole``, the objects that are right in every fill; ``perfect`` counts such messages.
    ``messages`` holds the alignments, and ``notes`` what was odd about the input. ``unreadable``
    answers are scored as empty. Printing gives the four tables, as HTML in a notebook.

    Example:
        >>> gold = [{"id": "a", "vendor": "Alba", "total": "5 kg"}]
        >>> result = muc_score.score(gold, [{"id": "a", "vendor": "Alba", "total": "5"}])
        >>> result.metrics()["f1/vendor"], result.overall.recall, result.perfect
        (1.0, 0.5, 0)
    """

    def under(self, condition: Any) -> "Result":
        """Return the same run under another condition, or its name, without reading anything
        again.
        """
        task = self.task.under(condition)
        messages = [message.under(task.aligners) for message in self.messages]
        return Result(self.name, task, messages, self.coverage)

    def only(self, message_id: str) -> "Result":
        """Return the same run, cut down to one message."""
        message = self.message(message_id)
        name = self.task.schema.message_key(message.id)
        unreadable = [other for other in self.unreadable_messages if other == message.id]
        coverage = self.coverage._replace(
            names=[name], lacking=self.coverage.lacking & {name}, unreadable=unreadable
        )
        return Result(self.name, self.task, [message], coverage._replace(is_the_key=False))

    def metrics(self) -> dict[str, float]:
        """Return ``f1``, ``precision``, ``recall`` and each ``f1/FIELD``, for a tracker to log.

        They are fractions, and one that is undefined is left out. A character that MLflow refuses
        in a name becomes an underscore.
        """
        overall = self.overall
        figures = {"f1": overall.f1, "precision": overall.precision, "recall": overall.recall}
        for slot, tally in self.overall_slots.items():
            name = f"f1/{_NOT_IN_A_METRICS_NAME.sub('_', slot)}"
            while name in figures:
                name += "_"
            figures[name] = tally.f1
        return {name: figure for name, figure in figures.items() if figure is not None}

    def fills(self) -> list[dict[str, Any]]:
        """Return every verdict of the overall score as a plain record, ready for a DataFrame."""
        from muc_score.analysis.explanation import fill_records

        return fill_records(self)

    def __str__(self) -> str:
        from muc_score.reports.render import render
        from muc_score.reports.score import score_report

        self.count()
        return render(score_report([self]), "text")

    def __repr__(self) -> str:
        from muc_score.reports.render import percent

        subject = f"{self.name or 'a response'} under {self.condition.name}"
        return f"<Result of {subject}: F1 {percent(self.overall.f1)}>"

    def _repr_html_(self) -> str:
        from muc_score.reports.html.tables import tables_fragment

        self.count()
        return tables_fragment(self)
