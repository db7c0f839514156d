"""Mentions and entities as the metrics compare them, and the counts that the metrics add to."""

import re
import string
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import filterfalse

from muc_score.core.limits import CACHE_SIZE
from muc_score.muc4.objects.roles import Entity, RoleTemplate, type_labels
from muc_score.muc4.templates.words import as_typed
from muc_score.values.spelling import UNSPACED_SCRIPTS

TYPE_ROW = "incident_type"
# Stands in for the type on both sides where a data set has no types.
UNTYPED = "untyped"

# For each role and type of template: p_num, p_den, r_num and r_den.
Counts = defaultdict[tuple[str, str], list[int]]
P_NUM, P_DEN, R_NUM, R_DEN = range(4)

Templates = Sequence[RoleTemplate]

_PUNCTUATION = string.punctuation.encode()
# Any space beside a script that has none of its own was put there by a tokeniser.
_TOKENISER_SPACE = f"(?<=[{UNSPACED_SCRIPTS}]) | (?=[{UNSPACED_SCRIPTS}])"
_is_article = {"a", "an", "the"}.__contains__


def no_counts() -> Counts:
    """Return counts in which each new row starts at zero."""
    # A lambda would keep a result from being pickled.
    return defaultdict([0, 0, 0, 0].copy)


@lru_cache(CACHE_SIZE)
def _normalised(entity: Entity, keep_spaces: bool) -> Entity:
    """Return an entity's mentions without case, punctuation or articles."""
    mentions = []
    for mention in entity:
        # Deleting bytes is several times quicker than deleting characters.
        bare = as_typed(mention).lower().encode(errors="replace").translate(None, _PUNCTUATION)
        words = " ".join(filterfalse(_is_article, bare.decode().split()))
        mentions.append(
            words if keep_spaces or words.isascii() else re.sub(_TOKENISER_SPACE, "", words)
        )
    return tuple(mentions)


def normalise(templates: Templates, keep_spaces: bool) -> list[RoleTemplate]:
    """Return templates in which every mention is normalised."""
    return [
        RoleTemplate(
            label,
            {
                role: [_normalised(mention, keep_spaces) for mention in roles[role]]
                for role in roles
            },
        )
        for label, roles in templates
    ]


def in_order(templates: Templates) -> Templates:
    """Return templates sorted by content, so that no tie depends on the order of a file."""
    if len(templates) < 2:
        return templates
    return sorted(templates, key=lambda template: (template.type, sorted(template.roles.items())))


def fits(predicted: Entity, gold: Entity) -> bool:
    return predicted[0] in gold and (len(predicted) == 1 or set(predicted).issubset(gold))


@lru_cache(1024)
def is_compatible(predicted_type: str, gold_type: str) -> bool:
    """Whether a predicted type matches the gold's.

    Each predicted label must stand in the gold's as whole words, so "" and "a" match nothing.
    """
    gold = f" {' / '.join(type_labels(gold_type))} "
    return all(label and f" {label} " in gold for label in type_labels(predicted_type))


def count_entities(templates: Templates, counts: Counts, column: int) -> None:
    for template in templates:
        for role, entities in template.roles.items():
            counts[role, template.type][column] += len(entities)


def pooled(templates: Iterable[RoleTemplate]) -> RoleTemplate:
    """Return one template for a whole document, in which no entity's mentions include another's."""
    roles: dict[str, list[Entity]] = {}
    for template in templates:
        for role, entities in template.roles.items():
            kept = roles.setdefault(role, [])
            for entity in entities:
                if not any(fits(entity, other) or fits(other, entity) for other in kept):
                    kept.append(entity)
    return RoleTemplate("", roles)


def credit(
    counts: Counts, role: str, gold: RoleTemplate, predicted: RoleTemplate, p_num: int, r_num: int
) -> None:
    """Add a role's credit to the counts.

    Each numerator goes to the type that has its denominator.
    """
    counts[role, predicted.type][P_NUM] += p_num
    counts[role, gold.type][R_NUM] += r_num
