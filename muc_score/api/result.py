"""The result of scoring, as users see it."""

from typing import Any

from muc_score.scoring.scores import Scores


class Result(Scores):
    """One response scored under one condition.

    ``overall`` is the headline ``Tally``. ``meta_slot``, ``object_tot``, ``ff_object_tot`` and
    ``pseudo_tot`` map row names to tallies, and each is computed when it is first read.
    So is ``whole``, the objects that are right in every fill; ``perfect`` counts such messages.
    ``messages`` holds the alignments, and ``notes`` what was odd about the input. ``unreadable``
    answers are scored as empty. Printing gives the four tables, as HTML in a notebook.
    """

    def under(self, condition: Any) -> "Result":
        """The same run under another condition, or its name, without reading anything again."""
        task = self.task.under(condition)
        messages = [message.under(task.aligners) for message in self.messages]
        return Result(self.name, task, messages, self.coverage)

    def only(self, message_id: str) -> "Result":
        """The same run, cut down to one message."""
        message = self.message(message_id)
        name = self.task.schema.message_key(message.id)
        unreadable = [other for other in self.unreadable_messages if other == message.id]
        coverage = self.coverage._replace(
            names=[name], lacking=self.coverage.lacking & {name}, unreadable=unreadable
        )
        return Result(self.name, self.task, [message], coverage._replace(is_the_key=False))

    def fills(self) -> list[dict[str, Any]]:
        """Every verdict of the overall score as a plain record, ready for a DataFrame."""
        from muc_score.analysis.explanation import fill_records

        return fill_records(self)

    def __str__(self) -> str:
        from muc_score.reports.render import render
        from muc_score.reports.score import score_report

        self.count()
        return render(score_report([self]), "text")

    def __repr__(self) -> str:
        return f"<Result of {self.name or 'a response'} under {self.condition.name}>"

    def _repr_html_(self) -> str:
        from muc_score.reports.html.tables import tables_fragment

        self.count()
        return tables_fragment(self)
