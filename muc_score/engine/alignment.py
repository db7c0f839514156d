"""Aligning fills within a slot, objects within an incident and incidents within a message."""

from collections.abc import Callable, Mapping, Sequence

from muc_score.engine.assignment import Pairs, assign
from muc_score.engine.judge import Verdict
from muc_score.engine.matches import FillMatch, Match, Outcome
from muc_score.muc4.scoring.gates import ObjectGate
from muc_score.muc4.scoring.nodes import TEMPLATE, Unit
from muc_score.muc4.scoring.rulings import names, rulings_on
from muc_score.muc4.templates.slots import PART_KINDS
from muc_score.muc4.templates.values import Fill

# The tie rules as one integer: most credit, then most pairs, then least POS, then most COR.
# Each is worth more than the most that the rules after it can add up to within the limits.
_COR = 1
_POS = _COR << 25
_PAIR = _POS << 25
_HALF_CREDIT = _PAIR << 25
_GAIN_OF_GRADE = (0, _HALF_CREDIT, 2 * _HALF_CREDIT + _COR)

_OUTCOME_OF_GRADE = (Outcome.INCORRECT, Outcome.PARTIAL, Outcome.CORRECT)
_MISSING, _SPURIOUS, _OPTIONAL = Outcome.MISSING, Outcome.SPURIOUS, Outcome.OPTIONAL

MayAlign = Callable[[Unit, Unit], bool]
Fills = Sequence[Fill]
Made = Mapping[tuple[Unit | None, Unit | None], Match]

_NONE: Made = {}


def _fill_gain(key: Fill, verdict: Verdict) -> int:
    return _GAIN_OF_GRADE[verdict.grade] - (_POS if key.optional else 0)


class Aligner:
    """Finds the best alignment that a gate allows."""

    def __init__(self, gate: ObjectGate) -> None:
        self.gate = gate
        self._verdict = gate.verdict

    def incidents(self, keys: list[Unit], responses: list[Unit]) -> list[Match]:
        return self._align(keys, responses, self.gate.incidents_may_align, _NONE)

    def objects(self, keys: list[Unit], responses: list[Unit], made: Made = _NONE) -> list[Match]:
        """``made`` are matches to use again if the same pairs come up."""
        return self._align(keys, responses, self.gate.objects_may_align, made)

    def match(self, key: Unit, response: Unit) -> Match:
        """Align all that is inside two units."""
        fills: list[FillMatch] = []
        for slot, wanted in key.slots.items():
            fills += self._fills(slot, wanted, response.slots.get(slot, ()), key)
        for slot, given in response.slots.items():
            if slot not in key.slots:
                fills += [FillMatch(slot, _SPURIOUS, None, fill, None) for fill in given]
        parts: list[Match] = []
        if key.parts or response.parts:
            for kind in PART_KINDS:
                if kind in key.parts or kind in response.parts:
                    parts += self.objects(key.parts.get(kind, []), response.parts.get(kind, []))
        return Match(key.kind, key, response, True, tuple(fills), tuple(parts))

    def _align(
        self, keys: list[Unit], responses: list[Unit], may_align: MayAlign, made: Made
    ) -> list[Match]:
        partners = dict(self._pairs(keys, responses, may_align)) if keys and responses else {}
        matches = []
        for row, key in enumerate(keys):
            if row in partners:
                response = responses[partners[row]]
                matches.append(made.get((key, response)) or self.match(key, response))
            else:
                matches.append(made.get((key, None)) or missing(key))
        taken = set(partners.values())
        for column, response in enumerate(responses):
            if column not in taken:
                matches.append(made.get((None, response)) or spurious(response))
        return matches

    def _pairs(self, keys: list[Unit], responses: list[Unit], may_align: MayAlign) -> Pairs:
        allowed = [
            (row, column)
            for row, key in enumerate(keys)
            for column, response in enumerate(responses)
            if may_align(key, response)
        ]
        # Any pair beats no pair, so pairs that don't compete need no weights.
        if len(allowed) < 2 or len(allowed) == len(dict(allowed)) == len({c for _, c in allowed}):
            return allowed
        weights = [[0] * len(responses) for _ in keys]
        for row, column in allowed:
            weights[row][column] = _PAIR + self._gain(keys[row], responses[column])
        return assign(weights)

    def _gain(self, key: Unit, response: Unit) -> int:
        """What aligning two units adds, compared with leaving both alone."""
        gain = -_POS * key.required_fills() if key.optional else 0
        for slot, wanted in key.slots.items():
            given = response.slots.get(slot)
            if not given:
                continue
            if len(wanted) == 1 == len(given):
                gain += _fill_gain(wanted[0], self._verdict(slot, wanted[0], given[0], key))
            else:
                for row, _, verdict in self._fill_pairs(slot, wanted, given, key):
                    gain += _fill_gain(wanted[row], verdict)
        for kind, keys in key.parts.items():
            if responses := response.parts.get(kind):
                for row, column in self._pairs(keys, responses, self.gate.objects_may_align):
                    gain += self._gain(keys[row], responses[column])
        return gain

    def _fills(self, slot: str, wanted: Fills, given: Fills, unit: Unit) -> list[FillMatch]:
        if len(wanted) == 1 == len(given):
            verdict = self._verdict(slot, wanted[0], given[0], unit)
            return [FillMatch(slot, _OUTCOME_OF_GRADE[verdict.grade], wanted[0], given[0], verdict)]
        if not given:
            return [_left_out(slot, fill) for fill in wanted]
        pairs = self._fill_pairs(slot, wanted, given, unit)
        rows, columns, _ = map(set, zip(*pairs, strict=True))
        matches = [
            FillMatch(slot, _OUTCOME_OF_GRADE[verdict.grade], wanted[row], given[column], verdict)
            for row, column, verdict in pairs
        ]
        matches += [_left_out(slot, fill) for row, fill in enumerate(wanted) if row not in rows]
        return matches + [
            FillMatch(slot, _SPURIOUS, None, fill, None)
            for column, fill in enumerate(given)
            if column not in columns
        ]

    def _fill_pairs(
        self, slot: str, wanted: Fills, given: Fills, unit: Unit
    ) -> list[tuple[int, int, Verdict]]:
        """Any two fills may pair, if only as incorrect."""
        verdicts = [[self._verdict(slot, key, fill, unit) for fill in given] for key in wanted]
        weights = []
        for key, line in zip(wanted, verdicts, strict=True):
            base = _PAIR - (_POS if key.optional else 0)
            weights.append([base + _GAIN_OF_GRADE[verdict.grade] for verdict in line])
        origins = list(range(len(given)))
        if unit.kind == TEMPLATE and slot in unit.rulings:
            for column, covered in _spare_copies(slot, wanted, given, unit):
                origins.append(column)
                for row, line_weights in enumerate(weights):
                    # A copy is only worth using for its credit, and after the fill itself.
                    spare = line_weights[column] - 2 * _PAIR
                    line_weights.append(max(spare, 0) if row in covered else 0)
        return [
            (row, origins[column], verdicts[row][origins[column]])
            for row, column in assign(weights)
        ]


def _spare_copies(slot: str, wanted: Fills, given: Fills, unit: Unit) -> list[tuple[int, set[int]]]:
    """An ``all-of`` ruling lets a response fill count once for each key fill that it covers."""
    copies = []
    for column, fill in enumerate(given):
        spreads = [
            ruling for ruling in rulings_on(unit.rulings, slot, fill) if len(ruling.keys) > 1
        ]
        if spreads:
            covered = {
                row for row, key in enumerate(wanted) if any(names(one, key) for one in spreads)
            }
            copies += [(column, covered)] * (max(len(one.keys) for one in spreads) - 1)
    return copies


def _left_out(slot: str, key: Fill) -> FillMatch:
    return FillMatch(slot, _OPTIONAL if key.optional else _MISSING, key, None, None)


def missing(key: Unit, counts: bool = True) -> Match:
    counts = counts and not key.optional
    fills = [
        FillMatch(slot, _MISSING if counts and not fill.optional else _OPTIONAL, fill, None, None)
        for slot, wanted in key.slots.items()
        for fill in wanted
    ]
    parts = [missing(part, counts) for parts in key.parts.values() for part in parts]
    return Match(key.kind, key, None, counts, tuple(fills), tuple(parts))


def spurious(response: Unit) -> Match:
    fills = [
        FillMatch(slot, _SPURIOUS, None, fill, None)
        for slot, given in response.slots.items()
        for fill in given
    ]
    parts = [spurious(part) for parts in response.parts.values() for part in parts]
    return Match(response.kind, None, response, True, tuple(fills), tuple(parts))
