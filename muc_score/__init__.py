"""Score information-extraction output against MUC-4 answer keys.

Names are imported when first used, so that a command pays only for what it needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from muc_score.version import __version__ as __version__

if TYPE_CHECKING:
    from muc_score import ceaf as ceaf
    from muc_score.analysis.diagnosis import diagnose as diagnose
    from muc_score.analysis.explanation import explain as explain
    from muc_score.errors import InputError as InputError
    from muc_score.evaluation import check as check
    from muc_score.evaluation import compare as compare
    from muc_score.formats.download import fetch as fetch
    from muc_score.formats.history import read_history as read_history
    from muc_score.formats.history import write_history as write_history
    from muc_score.formats.reading import convert as convert
    from muc_score.formats.reading import read as read
    from muc_score.formats.texts import read_texts as read_texts
    from muc_score.formats.writing import write as write
    from muc_score.objects.document import Document as Document
    from muc_score.objects.document import flatten as flatten
    from muc_score.objects.model import HumanTarget as HumanTarget
    from muc_score.objects.model import Incident as Incident
    from muc_score.objects.model import Instrument as Instrument
    from muc_score.objects.model import Perpetrator as Perpetrator
    from muc_score.objects.model import PhysicalTarget as PhysicalTarget
    from muc_score.objects.model import Repair as Repair
    from muc_score.objects.model import Story as Story
    from muc_score.objects.model import Target as Target
    from muc_score.result import Result as Result
    from muc_score.scorer import Scorer as Scorer
    from muc_score.scorer import score as score
    from muc_score.scoring.condition import CONDITIONS as CONDITIONS
    from muc_score.scoring.condition import Condition as Condition
    from muc_score.scoring.guidelines import GuidelinesJudge as GuidelinesJudge
    from muc_score.scoring.judge import Judge as Judge
    from muc_score.scoring.judge import Verdict as Verdict
    from muc_score.scoring.tally import Tally as Tally
    from muc_score.templates.fill import Fill as Fill
    from muc_score.templates.fill import make_fill as make_fill
    from muc_score.templates.history import Grade as Grade
    from muc_score.templates.history import History as History
    from muc_score.templates.history import merge_histories as merge_histories
    from muc_score.templates.slots import Slot as Slot
    from muc_score.templates.template import Template as Template

_EXPORTS = {
    "analysis.diagnosis": "diagnose",
    "analysis.explanation": "explain",
    "errors": "InputError",
    "evaluation": "check compare",
    "formats.download": "fetch",
    "formats.history": "read_history write_history",
    "formats.reading": "read convert",
    "formats.texts": "read_texts",
    "formats.writing": "write",
    "objects.document": "Document flatten",
    "objects.model": "Story Incident Instrument Perpetrator Target PhysicalTarget HumanTarget "
    "Repair",
    "result": "Result",
    "scorer": "Scorer score",
    "scoring.condition": "CONDITIONS Condition",
    "scoring.guidelines": "GuidelinesJudge",
    "scoring.judge": "Judge Verdict",
    "scoring.tally": "Tally",
    "templates.fill": "Fill make_fill",
    "templates.history": "Grade History merge_histories",
    "templates.slots": "Slot",
    "templates.template": "Template",
}
_MODULE_OF = {name: module for module, names in _EXPORTS.items() for name in names.split()}

if not TYPE_CHECKING:
    __all__ = sorted(_MODULE_OF)

    def __getattr__(name: str) -> Any:
        if name in ("ceaf", "relevancy", "testing"):
            return import_module(f"{__name__}.{name}")
        if name not in _MODULE_OF:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return [*__all__, "__version__", "ceaf"]
