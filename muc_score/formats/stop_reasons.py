"""Whether a reply's stop reason says that the model finished its answer.

Vendors keep adding ways to fail, so only the ways to finish are listed. Any other reason makes
the reply unreadable.
"""

import re

from muc_score.core.errors import excerpt
from muc_score.formats.completions import CUT_OFF

REFUSED = "the model refused"

# Gemini's STOP is 1 where its enum is stored as a number.
_FINISHED = """stop stop_sequence stop_criteria_met end_turn eos eos_token finish complete completed
    succeeded tool_use tool_call tool_calls function_call finish_reason_unspecified 1""".split()
# An enum may print with its class's name, and LangChain repeats the reason when it joins a stream.
_IS_FINISHED = re.compile(rf"(?:\w+\.)?({'|'.join(_FINISHED)})(?:(?=\D)\1)*|")
_OUT_OF_ROOM = """length max_tokens max_output_tokens model_length model_context_window_exceeded
    incomplete pause_turn""".split()


def fault_of_stop(reason: str) -> str:
    """Return why a reply that stopped for this reason is unreadable, or "" if it is not."""
    if _IS_FINISHED.fullmatch(reason.lower()):
        return ""
    if reason.lower() in _OUT_OF_ROOM:
        return CUT_OFF
    if reason.lower() == "refusal":
        return REFUSED
    return f"it was stopped, with the reason {excerpt(reason)}"
