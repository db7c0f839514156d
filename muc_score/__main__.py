"""``python -m muc_score`` is the ``muc-score`` command."""

from muc_score.cli import main

main()
