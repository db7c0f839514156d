"""The regression check, as an assertion for pytest or any other test runner."""

import os
from typing import Any, Unpack

from muc_score.api.checking import CheckResult, check
from muc_score.api.keywords import CheckSettings
from muc_score.formats.files import PathLike

__all__ = ["assert_no_regression"]

UPDATE_VARIABLE = "MUC_SCORE_UPDATE"


def assert_no_regression(
    key: Any, response: Any, baseline: PathLike | None = None, **options: Unpack[CheckSettings]
) -> CheckResult:
    """Fail, naming the objects and messages that got worse, where ``muc-score check`` would.

    The options are those of ``muc_score.check``. With ``MUC_SCORE_UPDATE=1`` in the environment,
    the baseline is written instead.

    Example:
        >>> files = "examples/invoices/key.jsonl", "examples/invoices/response.jsonl"
        >>> muc_score.testing.assert_no_regression(*files, fail_under=50).passed
        True
    """
    __tracebackhide__ = True
    options.setdefault("update", baseline is not None and os.environ.get(UPDATE_VARIABLE) == "1")
    result = check(key, response, baseline, **options)
    if not result.passed:
        raise AssertionError(str(result))
    return result
