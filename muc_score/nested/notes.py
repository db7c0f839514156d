"""Notes on how the gold and a prediction fit the schema, and errors where they don't."""

import shlex
from collections.abc import Iterator, Mapping

from muc_score.core.errors import InputError, Note, excerpt, listed, question, unknown
from muc_score.core.nodes import Message
from muc_score.core.types import Slot
from muc_score.engine.tables import Table
from muc_score.engine.tally import Tally
from muc_score.formats.answers import WHOLE, Answer, ParsedFile
from muc_score.formats.words import is_wrapper, side_of
from muc_score.nested.gold import Gold
from muc_score.nested.planning.decisions import Conclusion, Decision
from muc_score.nested.planning.plan import BARE, Branch, fields_of, leaves_of
from muc_score.nested.scoring.extra_fields import ExtraFields
from muc_score.nested.scoring.references import References

_IN_THE_SUMMARY = {
    Conclusion.REFERENCE: "the references",
    Conclusion.LABEL: "the unscored labels",
    Conclusion.TUPLE: "the tuples",
    Conclusion.ORDERED: "the ordered lists",
    Conclusion.BY_POSITION: "the lists by position",
    Conclusion.COMMON: "the common slots",
}


def unused_settings(gold: Gold) -> list[Note]:
    """Refuse any setting that fits no field of the plan.

    A flag in a class gets only a note, as the class may be used in another place where it does fit.
    """
    resolver, schema_name = gold.planner.resolver, gold.declared.name
    for path, scored in gold.overrides.fields.items():
        if path not in resolver.paths and not scored.ignore:
            raise InputError(unknown("field", path, [field.path for field in fields_of(gold.root)]))
    notes = []
    for setting, name in resolver.unused():
        cause = f"'{name}' would do nothing at {setting.path or 'the root'}: it fits no slot"
        if not setting.is_declared:
            raise InputError(cause)
        if getattr(setting.scored, name) is not True:
            raise InputError(cause, schema_name)
        notes.append(Note(cause, schema_name))
    return notes


def refuse_numbered_tags(gold: Gold) -> None:
    """Ask about tags that are numbers.

    Most may mean "no tag", and would earn credit by position.
    """
    numbers = {leaf.id for leaf in leaves_of(gold.root) if leaf.types in ({"number"}, {"integer"})}
    for decision in gold.decisions:
        if decision.conclusion is Conclusion.BY_POSITION and decision.path in numbers:
            option = "--set " + shlex.quote(f"{decision.path}:by_position=true")
            readings = {"score every position": option, "give 0 no credit": f"{option} --blank 0"}
            cause = f"'{decision.path}' has a number for each token, which may stand for a tag"
            raise InputError(question(cause, readings), gold.key.name)


def gold_notes(gold: Gold) -> Iterator[Note]:
    """Yield the notes on what was inferred from the gold, and on its undeclared fields."""
    file, planner = gold.key.name, gold.planner
    if summary := _summary(gold.decisions):
        yield Note(f"inferred {summary}. The command schema prints all", file)
    if planner.metadata:
        yield Note(f"not in the schema, and left out as metadata: {listed(planner.metadata)}", file)
    if planner.undeclared:
        cause = f"not in the schema, but scored: {listed(planner.undeclared)}"
        yield Note(f"{cause}. To leave one out, give --ignore PATH", file)


def _summary(decisions: list[Decision]) -> str:
    parts = []
    for conclusion, title in _IN_THE_SUMMARY.items():
        if chosen := [decision for decision in decisions if decision.conclusion is conclusion]:
            parts.append(f"{title} {listed(list(map(_subject, chosen)), 5)}")
    return "; ".join(parts)


def _subject(decision: Decision) -> str:
    if decision.targets:
        return f"{decision.path} to {' or '.join(decision.targets)}"
    return decision.path or "item"


def reference_notes(
    references: References, parsed: ParsedFile[Message], *, is_key: bool
) -> Iterator[Note]:
    """Yield a note on each reference that names no object, or several."""
    if not references:
        return
    for name, message in parsed.contents.items():
        for reference, count in dict(references.faults(message.tree)).items():
            fault = f"names {count} objects" if count else "names nothing"
            outcome = "and is as good as the worst" if count else "so it is wrong"
            if is_key:
                outcome = "so it is compared as text"
            cause = f"{name}: the reference {excerpt(reference)} {fault}, {outcome}"
            error = parsed.records[name].error(cause)
            yield Note(error.cause, error.file, error.line)


def extra_field_notes(
    gold: Gold, gold_objects: Mapping[str, object], extra: ExtraFields, file: str
) -> Iterator[Note]:
    """Yield the notes on a prediction's fields that the gold lacks."""
    if outermost := extra.undeclared_paths(gold_objects):
        cause = f"not in the key in this shape, and so spurious: {listed(outermost)}"
        yield Note(f"{cause}. To leave one out, give --ignore PATH", file)
    if extra.confidences:
        yield Note(
            f"read as confidences, and not scored: {listed(sorted(extra.confidences))}", file
        )
    if extra.left_out:
        cause = f"not in the schema, and left out: {listed(sorted(extra.left_out))}"
        yield Note(f"{cause}. --ignore PATH does so without this note", file)
    # One answer in memory has no file, and may well lack a field that others have.
    if file and gold.overrides.ignore:
        met = gold.planner.resolver.paths | extra.planner.resolver.paths
        if unused := sorted(set(gold.overrides.ignore) - met):
            yield Note(f"neither side has what --ignore names: {listed(unused)}", file)


def refuse_unrelated(
    slots: Mapping[str, Slot], response: ParsedFile[Message], example: Answer, extra: ExtraFields
) -> None:
    """Refuse a prediction that has values but none in any of the gold's slots.

    It is more likely the wrong file, or the wrong part of each record, than a score of 0.
    """
    predicted: dict[str, object] = {}
    for message in response.contents.values():
        for node in message.tree.walk():
            if not slots.keys().isdisjoint(node.slots):
                return
            predicted |= node.slots
    if not predicted and not extra.left_out:
        return
    names = example.content if type(example.content) is dict else ()
    outer = "" if example.field == WHOLE else f"{example.field}."
    wrappers = [outer + name for name in names if is_wrapper(name) and side_of(name) != "key"]
    raise example.record.error(
        f"the response shares no field with the key: it has {listed(predicted | extra.left_out)}, "
        f"and the key has {listed(slots)}. To choose a part of each record, give "
        f"--response-field {wrappers[0] if wrappers else 'or --key-field'}"
    )


def absent_fields(root: Branch, by_slot: Table) -> Iterator[str]:
    """Yield a sentence on each top-level field of the gold that no prediction has, with its cost.

    Such a field is more often metadata than a failure of the model.
    """
    total = Tally.total(by_slot.values())
    if not total.act:
        return
    for name, field in root.fields.items():
        in_field = Tally.total(
            tally for slot, tally in by_slot.items() if f"{slot}.".startswith(f"{field.path}.")
        )
        if name != BARE and in_field.pos and not in_field.act:
            f1_without_field = 2 * total.credit / (total.pos - in_field.pos + total.act)
            cost = f1_without_field - (total.f1 or 0)
            yield (
                f"No answer has '{field.path}', which costs {100 * cost:.2f} points of F. "
                f"To leave it out, give --ignore {shlex.quote(field.path)}"
            )
