import pickle
from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import muc_score
from muc_score import CONDITIONS, Tally
from muc_score.engine.fills import tally_fills
from muc_score.engine.matches import missing, walk
from tests.support import strategies
from tests.support.generate import flat
from tests.support.muc4 import document
from tests.support.paths import KEY, RESPONSE
from tests.support.results import counts, tables

conditions = st.sampled_from(list(CONDITIONS))


def scored(key, response, condition="muc4"):
    return muc_score.score(document(flat(key)), document(flat(response)), condition=condition)


def assert_perfect(result):
    for condition in CONDITIONS.values():
        for table in tables(result.under(condition)).values():
            assert all(tally.f1 in (1, None) for tally in table.values())


@given(strategies.runs)
def test_a_key_scores_100_against_itself(run):
    assert_perfect(scored(run, run))


def test_every_real_key_scores_100_against_itself(real_keys):
    for path in real_keys:
        assert_perfect(muc_score.score(path, path))


@given(strategies.runs, strategies.runs, conditions, st.randoms(use_true_random=True))
def test_shuffling_messages_and_templates_changes_no_count(key, response, condition, rng):
    def shuffled(run):
        return {
            name: rng.sample(run[name], len(run[name])) for name in rng.sample([*run], len(run))
        }

    expected = tables(scored(key, response, condition))
    assert tables(scored(shuffled(key), shuffled(response), condition)) == expected


def test_reversing_real_files_changes_no_count(real_responses):
    key = muc_score.read("tst3")
    forward, backward = (muc_score.Scorer(k, history="tst3") for k in (key, key.items[::-1]))
    for path in real_responses:
        response = muc_score.read(path)
        first, second = forward.score(response), backward.score(response.items[::-1])
        assert (tables(first), first.signature) == (tables(second), second.signature)


@given(strategies.runs, strategies.runs, conditions)
def test_tallies_add_up(key, response, condition):
    result = scored(key, response, condition)
    for table in (result.object_tot, result.ff_object_tot, result.pseudo_tot):
        assert sum(tally for row, tally in table.items() if row != "total") == table["total"]
    assert counts(sum(message.overall for message in result.messages)) == counts(result.overall)
    given_fills = sum(
        len(fills) for each in response.values() for t in each for fills in t.values()
    )
    assert result.pseudo_tot["total"].act == given_fills
    assert result.ff_object_tot["total"].act == result.object_tot["total"].act
    assert result.ff_object_tot["total"].credit >= result.object_tot["total"].credit
    official = result.official
    assert (
        official["matched/missing"] + official["matched/spurious"]
        == official["all templates"] + official["matched only"]
    )


@settings(max_examples=60)
@given(strategies.messages, strategies.messages, conditions)
def test_incidents_align_as_brute_force_would(key, response, condition):
    (message,) = scored({"M-1": key}, {"M-1": response}, condition).messages
    aligner, keys = message.aligners.nested, message.key.incidents

    def worth(matches):
        tally = tally_fills(fill for match in walk(matches) for fill in match.fills)
        return tally.credit, sum(match.is_aligned for match in matches), -tally.pos, tally.cor

    def pairing(partners):
        return [
            aligner.match(one, other)
            if other and aligner.gate.incidents_may_align(one, other)
            else missing(one)
            for one, other in zip(keys, partners, strict=True)
        ]

    options = permutations(message.response.incidents + [None] * len(keys), len(keys))
    assert worth(message.root.children) == max(worth(pairing(partners)) for partners in options)


@given(strategies.runs, strategies.runs)
def test_optional_marks_in_a_response_mean_nothing(key, response):
    plain = document(flat(response).replace("? ", ""))
    assert tables(muc_score.score(document(flat(key)), plain)) == tables(scored(key, response))


def test_everything_pickles():
    scorer = muc_score.Scorer(KEY, history=KEY.with_name("history.txt"))
    result = scorer.score(RESPONSE)
    assert str(pickle.loads(pickle.dumps(result))) == str(result)
    assert tables(pickle.loads(pickle.dumps(result))) == tables(result)
    assert pickle.loads(pickle.dumps(scorer)).score(RESPONSE).overall == result.overall
    error = pickle.loads(pickle.dumps(muc_score.InputError("cause", "file", 3)))
    assert str(error) == "file:3: cause"


def test_ratios():
    tally = Tally(cor=3, par=2, inc=1, spu=2, mis=4)
    assert (tally.pos, tally.act, tally.recall, tally.precision) == (10, 8, 0.4, 0.5)
    assert tally.overgeneration == 0.25
    assert [tally.f(beta) for beta in (1, 0.5, 2)] == pytest.approx([4 / 9, 10 / 21, 5 / 12])
    assert (Tally().f1, Tally().recall, Tally().reward) == (None, None, 1)
    assert (Tally(mis=1).f1, Tally(mis=1).precision, Tally(spu=1).reward) == (0, None, 0)
    with pytest.raises(ValueError, match="impossible"):
        Tally(icr=1)
