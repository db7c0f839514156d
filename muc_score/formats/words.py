"""Every name of a field that the reader reacts to. A name may raise a question, and no more."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal

from muc_score.formats.json_file import field_key

Side = Literal["key", "response"]

# Case, spaces, hyphens and underscores make no difference to any of these.
IDS = "custom_id message_id docid doc_id id".split()
# These are ids only where no two records share a value.
UNIQUE_IDS = """document_id doc_key record_id uid uuid example_id sample_id instance_id file_id
    file filename file_path""".split()
TEXTS = """text doctext input prompt sent sentence sentences document tokens passage
    document_text input_text source_text raw_text full_text ocr_text""".split()
# The last word of a field whose counters may be labels, and those of one that may refer to them.
LABELS = [(word,) for word in "id idx index ref uid".split()]
REFERRING = frozenset(
    """id ids idx index ref refs head tail source target src dst from to subject object subj obj
    parent parents child children arg args entity entities node nodes members depends""".split()
)
CONFIDENCES = "confidence confidence_score probability".split()
# A name is about the run, and no answer, if it starts with one of these.
OF_THE_RUN = frozenset("model usage cost latency timestamp reasoning".split())
# A name is a wrapper's if it has one of these, and otherwise only fillers.
WRAPPERS = """data label output completion answer response result reply extraction reference
    generation generated json""".split()
FILLERS = "y ground model raw llm text parse parsed".split()
# Beside other fields, these are ordinary lists.
ORDINARY = "labels references results".split()
# A file for fine-tuning has these beside its chats.
BESIDE_CHATS = "tools functions parallel_tool_calls".split()
# In a model's reply, the first words introduce a list that is no answer, and the second a new one.
ASIDES = frozenset(
    """source sources reference references citation citations evidence note notes warning warnings
    errors assumptions excluded omitted ignored rejected""".split()
)
CORRECTIONS = frozenset(
    """answer final result output json correct corrected correction rather instead actually revised
    updated""".split()
)
# These words claim a field for one side.
SIDES: dict[Side, list[str]] = {
    "key": "gold golden true truth groundtruth gt expected".split(),
    "response": "pred preds predicted prediction predictions".split(),
}
# These whole names stand for one side only beside a name that claims the other.
LIKELY_SIDES: dict[Side, list[str]] = {
    "key": "label reference target answer actual annotation".split(),
    "response": "output response completion generation generated_text model_output actual".split(),
}

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\W_A-Za-z]+")
_WHOLE_ANSWER = frozenset(
    [*WRAPPERS, *(f"{wrapper}s" for wrapper in WRAPPERS), *SIDES["key"], *SIDES["response"]]
)


def among(names: Iterable[str], words: Iterable[str]) -> list[str]:
    """Return the names that are among some words, in the order of the words."""
    by_key = {field_key(name): name for name in reversed(list(names))}
    return list(dict.fromkeys(by_key[key] for key in map(field_key, words) if key in by_key))


@lru_cache(256)
def usual_id_field(names: tuple[str, ...]) -> str | None:
    return next(iter(among(names, IDS)), None)


@lru_cache(1024)
def words_of(name: str) -> tuple[str, ...]:
    return tuple(word.lower() for word in _WORD.findall(name))


@lru_cache(1024)
def is_wrapper(name: str) -> bool:
    """Whether it says only that it holds an answer, and nothing of what that is about."""
    words = [word for word in words_of(name) if word not in FILLERS]
    return bool(words) and _WHOLE_ANSWER.issuperset(words)


def side_of(name: str) -> Side | None:
    claimed = [side for side, words in SIDES.items() if not set(words).isdisjoint(words_of(name))]
    return claimed[0] if len(claimed) == 1 else None


def stem_of(name: str) -> str:
    """Return what is left of ``pred_ner`` without its side, for ``field_key`` to compare."""
    return "".join(word for word in words_of(name) if not side_of(word))


def is_about_the_run(name: str) -> bool:
    """Whether a name is like ``model``, ``cost_usd`` or ``token_usage``.

    ``total_cost`` and ``car_model`` are more likely answers, so those two words must come first.
    """
    words = words_of(name)
    return bool(words) and (words[0] in OF_THE_RUN or words[-1] in OF_THE_RUN - {"cost", "model"})
