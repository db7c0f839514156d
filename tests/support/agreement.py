"""The measurements behind ``benchmarks/agreement.py``, which tests hold to their figures."""

from collections import Counter

from attrs import evolve

import muc_score
from muc_score.engine.fills import tally_fills
from muc_score.muc4.templates.history import Pin
from muc_score.muc4.templates.slots import SLOTS
from tests.support import data


def counts(tally):
    return tally.cor, tally.par, tally.inc, tally.spu, tally.mis


def gaps(test_set, judge, history):
    """Our F minus the published F, in points, for each system."""
    scorer = muc_score.Scorer(test_set, judge=judge, history=history, config=False)
    return {
        system.site: gap(scorer.score(system.response), data.read_report(system.report)[1])
        for system in data.systems(test_set)
    }


def gap(result, published):
    return 100 * (result.pseudo_tot["total"].f1 - published["ALL TEMPLATES"].f1)


def pinned(test_set):
    """The gaps with the published pairs pinned, and the slot rows that agree and differ."""
    key, history = muc_score.read(test_set), muc_score.read_history(test_set)
    by_system, same, different = {}, Counter(), Counter()
    for system in data.systems(test_set):
        blocks, summary = data.read_report(system.report)
        pins = tuple(Pin(block.message_id, block.key_id, block.response_id) for block in blocks)
        result = muc_score.score(
            key, system.response, judge="literal", history=evolve(history, pins=pins), config=False
        )
        by_system[system.site] = gap(result, summary)
        matches = {
            (
                message.id,
                *(node and node.label for node in (match.key, match.response)),
            ): match
            for message in result.messages
            for match in message.flat[1:]
        }
        for block in blocks:
            match = matches.get(block[:3])
            for slot in SLOTS.keys() & block.rows.keys():
                fills = [fill for fill in match.fills if fill.slot == slot] if match else []
                ours, theirs = counts(tally_fills(fills)), counts(block.rows[slot])
                if any(ours) or any(theirs):
                    (same if ours == theirs else different)[slot] += 1
    return by_system, same, different
