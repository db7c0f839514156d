"""Random templates from so few words that clashes, repeats and ties are common."""

from hypothesis import strategies as st

from muc_score.muc4.templates.slots import SLOTS
from muc_score.muc4.templates.vocabularies import VOCABULARIES

_STRINGS = st.sampled_from(
    ['"ANA RUIZ"', '"RUIZ"', '"PEOPLE"', '"TWO PEOPLE"', '"RED BUS" / "BUS"', '"BUS"', '"MEN"']
)
_VALUES = {
    "string": _STRINGS,
    "date": st.sampled_from(["01 MAY 88", "- 01 MAY 88", "02 MAY 88"]),
    "location": st.sampled_from(["PERU", "PERU: LIMA (CITY)", "CHILE"]),
    "number": st.sampled_from(["1", "2", "2-", "PLURAL"]),
}


def _fills(slot):
    values = _VALUES.get(slot.kind)
    if values is None:
        values = st.sampled_from(list(VOCABULARIES.get(slot.id, ["PERU", "SPAIN"]))[:3])
    tags = st.just("")
    if slot.refers_to:
        tags = st.one_of(tags, st.just(': "-"'), *[_STRINGS.map(": {}".format)] * 2)
    fill = st.tuples(st.sampled_from(["", "", "", "? "]), values, tags).map("".join)
    return st.lists(fill, min_size=1, max_size=1 if slot.owner == "incident" else 3)


templates = st.fixed_dictionaries(
    {4: st.sampled_from([["ATTACK"], ["ATTACK"], ["ARSON"]])},
    optional={slot.number: _fills(slot) for slot in SLOTS.values() if slot.number != 4},
)
messages = st.lists(templates, max_size=3)
runs = st.fixed_dictionaries({"M-1": messages, "M-2": messages})
