"""The result of scoring, as users see it."""

from muc_score.engine.scores import Scores


class Result(Scores):
    """One response scored under one condition.

    ``overall`` is the headline ``Tally``. ``meta_slot``, ``object_tot``, ``ff_object_tot`` and
    ``pseudo_tot`` map row names to tallies, and each is computed when it is first read.
    ``messages`` holds the alignments, and ``notes`` what was odd about the input. Printing gives
    the four tables, as HTML in a notebook.
    """

    def __str__(self) -> str:
        from muc_score.reports.render import render
        from muc_score.reports.score import score_report

        return render(score_report([self]), "text")

    def __repr__(self) -> str:
        return f"<Result of {self.name or 'a response'} under {self.condition.name}>"

    def _repr_html_(self) -> str:
        from muc_score.reports.html.tables import tables_fragment

        return tables_fragment(self)
