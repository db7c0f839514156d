"""Helpers for looking at a result under any schema."""

from muc_score.engine import alignment, fills, whole

TABLES = ("meta_slot", "object_tot", "ff_object_tot", "pseudo_tot")


def counts(tally):
    return [tally.cor, tally.par, tally.inc, tally.spu, tally.mis]


def tables(result, names=TABLES):
    return {name: getattr(result, name) for name in names}


def treat_lists_as_long(patch):
    for module in (alignment, fills):
        patch.setattr(module, "is_bulk", lambda *sides: True)
    patch.setattr(whole, "_FEW_PAIRS", 0)
