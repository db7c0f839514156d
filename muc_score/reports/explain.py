"""The reports of ``explain``: classes of error for a run, and the fills of one message."""

from collections.abc import Iterable, Sequence

from attrs import asdict
from attrs.filters import exclude

from muc_score.analysis.changes import FillChange
from muc_score.analysis.diagnosis import Against, Confusion, ErrorClass, Findings, Shift, SlotLoss
from muc_score.analysis.explanation import (
    ExplainedFill,
    ExplainedMessage,
    ExplainedObject,
    UnreadableAnswer,
)
from muc_score.core.errors import listed
from muc_score.core.nodes import Fill
from muc_score.core.types import Schema
from muc_score.engine.tally import Tally
from muc_score.reports.caveats import unreadable_data
from muc_score.reports.data import Data, tally_data
from muc_score.reports.render import Block, Code, Heading, Paragraph, Table, percent
from muc_score.reports.score import caveats, headline, tally_table
from muc_score.scoring.review import NearMiss
from muc_score.scoring.scores import Scores

_LOSS_COUNTS = ("par", "inc", "spu", "mis")
_LOSS_COLUMNS = (*map(str.upper, _LOSS_COUNTS), "COST", "F LOST")
_MOST_ROWS = 10
_MOST_CHANGES = 25
_MOST_WRITTEN = 1500


def diagnosis_report(result: Scores, findings: Findings) -> list[Block]:
    """Return the report on a whole run: its losses by class, slot and message."""
    overall, classes = result.overall, findings.classes

    def loss_row(name: str, tally: Tally) -> list[str]:
        counts = (str(getattr(tally, count)) for count in _LOSS_COUNTS)
        cost = tally.ratios.lost
        return [name, *counts, f"{cost:.0f}", percent(cost * findings.f1_per_cost, 2)]

    rows = [
        *(loss_row(error_class.name, error_class.tally) for error_class in classes),
        loss_row("total", overall),
    ]
    blocks: list[Block] = [
        Paragraph(headline(result)),
        *map(Paragraph, run_caveats(result, findings)),
        Table(["ERROR CLASS", *_LOSS_COLUMNS], rows),
    ]
    if classes:
        blocks.append(
            Paragraph(f"The costliest class is {classes[0].name}: {classes[0].description}.")
        )
        slots = [loss_row(loss.slot, loss.tally) for loss in findings.slots[:_MOST_ROWS]]
        if rest := findings.slots[_MOST_ROWS:]:
            slots.append(loss_row(f"{len(rest)} more", Tally.total(loss.tally for loss in rest)))
        blocks.append(Table(["SLOT", *_LOSS_COLUMNS], slots))
        if findings.confusions:
            blocks.append(confusion_table(findings.confusions[:_MOST_ROWS]))
        blocks += [*_near_miss_report(findings.near_misses), *map(Paragraph, findings.advice)]
        worst = sorted(result.messages, key=lambda message: (-message.ratios.lost, message.id))[
            :_MOST_ROWS
        ]
        rows = [loss_row(message.id, message.overall) for message in worst if message.ratios.lost]
        blocks += [
            Table(["MESSAGE", *_LOSS_COLUMNS], rows),
            Paragraph("To see the fills of a message, add --message ID."),
        ]
    return [*blocks, *_changes_report(result, findings.against), Code(result.signature)]


def _loss_cells(loss: ErrorClass | SlotLoss) -> list[str]:
    counts = (str(getattr(loss.tally, count)) for count in _LOSS_COUNTS)
    return [*counts, f"{loss.cost:.0f}", percent(loss.f1_cost, 2)]


def class_table(classes: Sequence[ErrorClass]) -> Table:
    rows = [[error_class.name, *_loss_cells(error_class)] for error_class in classes]
    return Table(["ERROR CLASS", *_LOSS_COLUMNS], rows)


def slot_loss_table(losses: Sequence[SlotLoss]) -> Table:
    return Table(["SLOT", *_LOSS_COLUMNS], [[loss.slot, *_loss_cells(loss)] for loss in losses])


def near_miss_table(found: Sequence[NearMiss]) -> Table:
    """Return a row for each group of near misses, with an example."""
    rows = [
        [
            miss.group,
            listed(miss.slots, 1),
            *_cut_pair(*miss.examples[0]),
            str(miss.count),
            percent(miss.f1_cost, 2),
        ]
        for miss in found
    ]
    return Table(["NEAR MISS", "IN", "KEY", "RESPONSE", "FILLS", "F LOST"], rows, labels=4)


def _near_miss_report(found: Sequence[NearMiss]) -> list[Block]:
    advice = "To credit a group, give --accept GROUP, or decide each once with review."
    needs = [
        f"Some of {miss.group} also need {listed(miss.accept[:-1])}."
        for miss in found
        if miss.accept[1:]
    ]
    return [near_miss_table(found), Paragraph(" ".join([advice, *needs]))] if found else []


def run_caveats(result: Scores, findings: Findings) -> list[str]:
    found = caveats(result)
    if findings.absent_cost:
        lost = percent(findings.absent_cost * findings.f1_per_cost, 2)
        found.append(
            f"The missing messages cost {lost} points of F, which are no errors of extraction."
        )
    return found


def confusion_table(found: Sequence[Confusion]) -> Table:
    rows = [[pair.slot, *_cut_pair(pair.key, pair.response), str(pair.count)] for pair in found]
    return Table(["CONFUSED IN", "KEY", "RESPONSE", "TIMES"], rows, labels=3)


def _cut(value: str | None) -> str:
    return "" if value is None else value if len(value) <= 80 else f"{value[:77]}..."


def _cut_pair(key: str, response: str) -> list[str]:
    """Return two values, cut around their first difference if they are long."""
    from rapidfuzz.distance import Prefix

    start = Prefix.similarity(key, response) - 20
    if start <= 0 or max(len(key), len(response)) <= 80:
        return [_cut(key), _cut(response)]
    return [_cut(f"...{value[start:]}") for value in (key, response)]


def changes_headline(result: Scores, against: Against) -> str:
    fixed = sum(change.is_fixed for change in against.changes)
    return (
        f"Against {against.name}, F went from {percent(against.overall.f1, 2)} to "
        f"{percent(result.overall.f1, 2)}: {fixed} fill(s) were fixed, and "
        f"{len(against.changes) - fixed} broken."
    )


def _changes_report(
    result: Scores, against: Against | None, most: int | None = _MOST_CHANGES
) -> list[Block]:
    """Return the tables of what was fixed and broken since an earlier run."""
    if against is None:
        return []
    blocks: list[Block] = [Paragraph(changes_headline(result, against))]
    for title, shifts in (("CHANGED MESSAGE", against.messages), ("CHANGED SLOT", against.slots)):
        if most and len(shifts) > 2 * _MOST_ROWS:
            shifts = shifts[:_MOST_ROWS] + shifts[-_MOST_ROWS:]
        blocks += [shift_table(title, shifts)] if shifts else []
    for title, is_fixed in (("BROKEN IN", False), ("FIXED IN", True)):
        chosen = [change for change in against.changes if change.is_fixed == is_fixed]
        if is_fixed:
            chosen.reverse()
        rows = chosen[:most]
        blocks += [change_table(rows, title)] if rows else []
        if len(chosen) > len(rows):
            blocks.append(
                Paragraph(f"{len(chosen) - len(rows)} more are in --message, --html and JSON.")
            )
    return blocks


def change_table(found: Sequence[FillChange], title: str = "CHANGED IN") -> Table:
    """Return a row for each fill whose verdict changed."""
    rows = [
        [
            change.message_id,
            change.slot,
            _cut(change.key),
            _said(change.before, change.verdict_before),
            _said(change.after, change.verdict_after),
        ]
        for change in found
    ]
    return Table([title, "SLOT", "KEY", "BEFORE", "NOW"], rows, labels=5)


def shift_table(title: str, shifts: Sequence[Shift]) -> Table:
    """Return a row for each message or slot whose F1 changed."""
    rows = [
        [
            shift.name,
            percent(shift.before),
            percent(shift.after),
            f"{100 * (shift.after - shift.before):+.1f}",
            str(shift.fixed),
            str(shift.broken),
        ]
        for shift in shifts
    ]
    return Table([title, "F BEFORE", "F NOW", "CHANGE", "FIXED", "BROKEN"], rows)


def _said(value: str | None, verdict: str | None) -> str:
    return f"{_cut(value)} ({verdict})".strip() if verdict else "-"


def object_title(explained: ExplainedObject, top: ExplainedObject, schema: Schema) -> str:
    """Return the title of an inner object. Its path starts at the ``top`` object of its group."""
    sides = (explained.key_id, top.key_id), (explained.response_id, top.response_id)
    labels = dict.fromkeys(inner.removeprefix(f"{outer}.") for inner, outer in sides if inner)
    title = schema.name_of(explained.kind, " and ".join(labels), explained.caption)
    return title if explained.status == "aligned" else f"{title} ({explained.status})"


def pair_title(explained: ExplainedObject, schema: Schema) -> str:
    label = explained.key_id or explained.response_id or ""
    name = schema.name_of(explained.kind, label, explained.caption)
    if explained.status == "aligned":
        return (
            f"Key {name} and response {schema.name_of(explained.kind, explained.response_id or '')}"
        )
    return f"{'Response' if explained.key_id is None else 'Key'} {name} is {explained.status}"


def grouped(
    explanation: ExplainedMessage, schema: Schema
) -> list[tuple[str, list[ExplainedObject]]]:
    """Return each top-level object with all that is inside it, under a title.

    Floating ones come last.
    """
    groups: list[tuple[str, list[ExplainedObject]]] = []
    floating = []
    for explained in explanation.objects:
        if explained.kind == schema.root.name:
            groups.append((f"The {explained.kind} itself", [explained]))
        elif explained.depth == 0:
            floating.append(explained)
        elif explained.depth == 1:
            groups.append((pair_title(explained, schema), [explained]))
        else:
            groups[-1][1].append(explained)
    if floating:
        groups.append(("Objects, aligned anywhere in the message", floating))
    return groups


def emptiness(schema: Schema) -> str:
    return f"Both key and response count as {schema.empty}."


def why(fill: ExplainedFill) -> str:
    """Return the rule behind a verdict, its class of error, and what the text says."""
    is_pair = fill.key and fill.response
    parts = [fill.reason if is_pair or not fill.error_class else "", fill.error_class]
    if fill.response and fill.in_text is not None:
        parts.append("in the text" if fill.in_text else "not in the text")
    if fill.key_in_text is False:
        parts.append("the key's value is not in the text")
    return "; ".join(filter(None, parts))


def unreadable_parts(answer: UnreadableAnswer) -> tuple[str, str, str]:
    """Return why an answer is unreadable, and the model's words before and after the break."""
    at = len(answer.written) if answer.broke_at is None else answer.broke_at
    before, after = answer.written[:at], answer.written[at:]
    before = before if len(before) <= _MOST_WRITTEN else f"...{before[-_MOST_WRITTEN:]}"
    after = after if len(after) <= _MOST_WRITTEN else f"{after[:_MOST_WRITTEN]}..."
    wrote = " The model wrote:" if answer.written else ""
    return f"The answer is unreadable: {answer.reason}.{wrote}", before, after


def message_report(
    result: Scores, explanation: ExplainedMessage, text: str | None, against: Against | None
) -> list[Block]:
    """Return the report on one message. ``result`` and ``against`` must be cut down to it."""
    schema = result.task.schema
    blocks: list[Block] = [Heading(explanation.message_id)]
    blocks += map(Paragraph, text.split("\n\n") if text else ())
    if answer := explanation.unreadable:
        reason, before, after = unreadable_parts(answer)
        mark = "" if answer.broke_at is None else " <<BROKE HERE>> "
        blocks += map(Paragraph, filter(None, [reason, before + mark + after]))
    for title, objects in grouped(explanation, schema):
        rows, why_not = [], []
        for explained in objects:
            if is_inner(explained, schema):
                name = object_title(explained, objects[0], schema)
                name = name if schema.labels_are_paths else name.upper()
                rows += [[name, "", "", "", ""]] if explained.fills else []
                why_not += [f"{name}: {explained.reason}"] if explained.reason else []
            elif explained.reason:
                title += f". {explained.reason}"
            rows += [
                [
                    schema.slots[f.slot].field,
                    str(f.key or ""),
                    str(f.response or ""),
                    f.verdict,
                    why(f),
                ]
                for f in explained.fills
            ]
        blocks += [Paragraph(title), Table(["SLOT", "KEY", "RESPONSE", "VERDICT", "WHY"], rows, 5)]
        blocks += map(Paragraph, why_not)
    if not explanation.objects:
        blocks.append(Paragraph(emptiness(schema)))
    return [
        *blocks,
        *map(Paragraph, caveats(result)),
        *_changes_report(result, against, most=None),
        tally_table("OVERALL", {"message": explanation.tally}),
    ]


def is_inner(explained: ExplainedObject, schema: Schema) -> bool:
    """Whether it stands in a group whose title is not its own."""
    return explained.depth != 1 and explained.kind != schema.root.name


def explain_data(
    result: Scores, findings: Findings, explanations: Iterable[ExplainedMessage]
) -> Data:
    """Return the findings and the explanations as data for JSON."""

    def as_text(_owner: object, _field: object, value: object) -> object:
        return str(value) if isinstance(value, Fill) else value

    def lost(loss: ErrorClass | SlotLoss) -> Data:
        counts = {count: getattr(loss.tally, count) for count in _LOSS_COUNTS}
        return counts | {"cost": loss.cost, "f1_cost": loss.f1_cost}

    against = findings.against
    return {
        "response": result.name,
        "condition": result.condition.name,
        "signature": result.signature,
        "overall": tally_data(result.overall),
        "error_classes": [
            {"name": error_class.name, "description": error_class.description} | lost(error_class)
            for error_class in findings.classes
        ],
        "slots": [{"slot": loss.slot} | lost(loss) for loss in findings.slots],
        "confusions": [
            asdict(confusion, filter=exclude("fills")) for confusion in findings.confusions
        ],
        "near_misses": [
            asdict(near_miss, filter=exclude("cases")) for near_miss in findings.near_misses
        ],
        "advice": findings.advice,
        "against": against
        and {
            "response": against.name,
            "overall": tally_data(against.overall),
            "messages": list(map(asdict, against.messages)),
            "slots": list(map(asdict, against.slots)),
            "fixed": [asdict(change) for change in against.changes if change.is_fixed],
            "broken": [asdict(change) for change in against.changes if not change.is_fixed],
        },
        "messages": [
            asdict(explanation, value_serializer=as_text) | {"tally": tally_data(explanation.tally)}
            for explanation in explanations
        ],
        **unreadable_data(result.unreadable_messages),
        "notes": result.notes,
    }
