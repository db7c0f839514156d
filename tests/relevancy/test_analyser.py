import pytest
from hypothesis import given
from hypothesis import strategies as st

from muc_score import InputError
from muc_score.relevancy import Analyser

ANALYSER = Analyser()


def triples(text, analyser=ANALYSER):
    return {
        triple for node in analyser.analyse(text) if not node.is_open for triple in node.triples
    }


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The mayor was murdered.", {("murder", "victim", "government-official")}),
        (
            "Guerrillas killed a peasant.",
            {("murder", "perpetrator", "terrorist"), ("murder", "victim", "civilian")},
        ),
        (
            "A peasant has been killed by armed guerrillas.",
            {("murder", "perpetrator", "terrorist"), ("murder", "victim", "civilian")},
        ),
        ("They condemned the kidnapping of Zorvan Quilapi.", {("kidnapping", "victim", "name")}),
        ("They met the priest who was wounded.", {("injury", "victim", "clergy")}),
        ("A soldier was killed.", {("murder/combatant", "victim", "military")}),
        (
            "In 1982, Gen. Smith said, a nun was shot.",
            {("shooting/background", "target", "clergy")},
        ),
    ],
)
def test_slot_triples_in_either_case(text, expected):
    assert triples(text) == triples(text.upper()) == expected


def test_other_verbs_and_head_nouns_are_open_nodes():
    nodes = ANALYSER.analyse("Farmers harvested coffee. A bomb exploded.")
    assert [(node.signature, node.is_open) for node in nodes[:3]] == [
        (("farmers", "farmer"), True),
        (("harvested", "harvest"), True),
        (("coffee", "coffee"), True),
    ]
    assert nodes[-1].sentence == "A bomb exploded."


def test_the_dictionary_and_lexicon_can_be_replaced(save):
    dictionary = save('[nodes.outbreak]\ntriggers = ["infect"]\nobject = "host"', "dictionary")
    own = Analyser(dictionary, save('animal = "cow sheep"', "lexicon"))
    assert triples("Two cows were infected and a nun was shot.", own) == {
        ("outbreak", "host", "animal")
    }
    with pytest.raises(InputError, match="not a dictionary"):
        Analyser(save("nodes = 3"))
    with pytest.raises(InputError, match="empty"):
        Analyser(lexicon=save(""))


@given(
    st.lists(
        st.sampled_from("to by the was killed of , . who bomb ( [ ) 1,500 \u00e9 -- to".split())
    )
)
def test_any_words_can_be_analysed(words):
    assert all(node.trigger in words for node in ANALYSER.analyse(" ".join(words)))
