"""A judge of your own: the guidelines, and half credit for a string that is nearly spelt right.

    muc-score score -k examples/key.txt examples/response.txt \\
        --judge examples/spelling_judge.py:SpellingJudge

A judge that asks an embedding or language model has the same shape: replace ``similarity``.
"""

from difflib import SequenceMatcher

from muc_score import Grade, GuidelinesJudge, Verdict


def similarity(key, response):
    return SequenceMatcher(None, key, response).ratio()


class SpellingJudge(GuidelinesJudge):
    name = "spelling-0.9"

    def compare(self, slot, key, response):
        verdict = super().compare(slot, key, response)
        if verdict is None and slot.kind == "string" and similarity(key, response) >= 0.9:
            return Verdict(Grade.PARTIAL, "near-spelling")
        return verdict
