"""The values that set slots take, and the words that comparison passes over."""

from collections.abc import Mapping

Hierarchy = Mapping[str, "Hierarchy"]


def _leaves(values: str) -> dict[str, Hierarchy]:
    return {value: {} for value in values.split(", ")}


# A value is more general than those nested under it.
_HIERARCHIES: dict[str, Hierarchy] = {
    "inc-type": {
        "ATTACK": _leaves("ARSON, BOMBING, KIDNAPPING, HIJACKING, ROBBERY, FORCED WORK STOPPAGE")
    },
    "inc-stage": _leaves("ACCOMPLISHED, ATTEMPTED, THREATENED"),
    "inc-instr-type": {
        "GUN": _leaves("MACHINE GUN, MORTAR, HANDGUN, RIFLE"),
        "EXPLOSIVE": {
            "BOMB": _leaves("VEHICLE BOMB, DYNAMITE, MINE, AERIAL BOMB"),
            **_leaves("GRENADE, MOLOTOV COCKTAIL"),
        },
        "PROJECTILE": _leaves("MISSILE, ROCKET"),
        **_leaves("CUTTING DEVICE, FIRE, STONE, TORTURE"),
    },
    "perp-inc-cat": _leaves("TERRORIST ACT, STATE-SPONSORED VIOLENCE"),
    "perp-org-conf": {
        **_leaves("REPORTED AS FACT, ACQUITTED, CLAIMED OR ADMITTED, POSSIBLE"),
        "SUSPECTED OR ACCUSED": _leaves("SUSPECTED OR ACCUSED BY AUTHORITIES"),
    },
    "phys-tgt-type": {
        **_leaves(
            "CIVILIAN RESIDENCE, COMMERCIAL, COMMUNICATIONS, DIPLOMAT OFFICE OR RESIDENCE, ENERGY, "
            "FINANCIAL, LAW ENFORCEMENT FACILITY, ORGANIZATION OFFICE, TRANSPORT VEHICLE, "
            "TRANSPORTATION FACILITY, TRANSPORTATION ROUTE, WATER, OTHER"
        ),
        "POLITICAL FIGURE OFFICE OR RESIDENCE": _leaves("GOVERNMENT OFFICE OR RESIDENCE"),
    },
    "phys-tgt-effect": {
        "DESTROYED": _leaves("SOME DAMAGE"),
        **_leaves("NO DAMAGE, MONEY TAKEN FROM TARGET, PROPERTY TAKEN FROM TARGET, TARGET TAKEN"),
    },
    "hum-tgt-type": {
        "POLITICAL FIGURE": {"GOVERNMENT OFFICIAL": _leaves("FORMER GOVERNMENT OFFICIAL")},
        "ACTIVE MILITARY": _leaves("FORMER ACTIVE MILITARY"),
        **_leaves("CIVILIAN, DIPLOMAT, LEGAL OR JUDICIAL, LAW ENFORCEMENT, SECURITY GUARD"),
    },
    "hum-tgt-effect": {
        "NO INJURY": {"NO DEATH": _leaves("NO INJURY OR DEATH")},
        **_leaves("INJURY, DEATH, REGAINED FREEDOM, ESCAPED, RESIGNATION, NO RESIGNATION"),
    },
}


def _with_ancestors(hierarchy: Hierarchy, above: tuple[str, ...]) -> dict[str, tuple[str, ...]]:
    ancestors = {}
    for value, below in hierarchy.items():
        ancestors[value] = above
        ancestors.update(_with_ancestors(below, (*above, value)))
    return ancestors


# For each slot with a closed vocabulary: its values, each with those more general than it.
VOCABULARIES = {slot: _with_ancestors(values, ()) for slot, values in _HIERARCHIES.items()}

# Any nation is accepted, since the real keys stray from NIST's list. Fallout needs its length.
_LISTED_NATIONS = 76
VOCABULARY_SIZES = {
    **{slot: len(values) for slot, values in VOCABULARIES.items()},
    "phys-tgt-nation": _LISTED_NATIONS,
    "hum-tgt-nation": _LISTED_NATIONS,
}

PREMODIFIERS = frozenset(
    """A AN THE THIS THAT THESE THOSE ONE TWO THREE FOUR FIVE SIX SEVEN EIGHT NINE TEN
    1 2 3 4 5 6 7 8 9 10 MORE MOST MANY SEVERAL SOME ALL FEW ANY ANOTHER OTHER CERTAIN OF""".split()
)

# Closed classes of English, model-labelled. S is what a possessive leaves behind.
PREPOSITIONS = frozenset(
    """ABOUT ABOVE ACROSS AFTER AGAINST ALONG AMONG AROUND AT BEFORE BEHIND BETWEEN BY DURING FOR
    FROM IN INSIDE INTO NEAR OF ON OUTSIDE OVER THROUGH TO TOWARD UNDER WITH WITHIN
    WITHOUT""".split()
)
RELATIVES = frozenset("WHO WHOM WHOSE WHICH WHERE WHEN WHILE THAT".split())
CONJUNCTIONS = frozenset("AND OR BUT NOR AS".split())
DETERMINERS = frozenset("A AN THE HIS HER ITS THEIR OUR MY YOUR".split())
AUXILIARIES = frozenset("IS ARE WAS WERE BE BEEN BEING HAS HAVE HAD".split())
FUNCTION_WORDS = PREPOSITIONS | RELATIVES | CONJUNCTIONS | DETERMINERS | AUXILIARIES | {"S"}
