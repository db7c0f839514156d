"""The reports of ``explain``: classes of error for a run, and the fills of one message."""

from collections.abc import Sequence

from attrs import asdict

from muc_score.analysis.diagnosis import ErrorClass
from muc_score.analysis.explanation import ExplainedFill, ExplainedObject, Explanation, Refusal
from muc_score.analysis.run import Run
from muc_score.reports.blocks import Block, Code, Heading, Paragraph, Table, percent
from muc_score.reports.caveats import unreadable_data
from muc_score.reports.data import Data, tally_data
from muc_score.reports.score import caveats, headline, tally_table
from muc_score.schema.fill import Fill
from muc_score.schema.types import Schema

_LOSS_COUNTS = ("par", "inc", "spu", "mis")
_WORST_MESSAGES = 10


def diagnosis_report(result: Run, classes: Sequence[ErrorClass]) -> list[Block]:
    overall = result.overall
    lines = [(each.name, each.tally, each.cost, each.f1_cost) for each in classes]
    lines.append(("total", overall, overall.ratios.lost, sum(each.f1_cost for each in classes)))
    rows = [
        [name, *(str(getattr(tally, n)) for n in _LOSS_COUNTS), f"{cost:.0f}", percent(share, 2)]
        for name, tally, cost, share in lines
    ]
    blocks: list[Block] = [
        Paragraph(headline(result)),
        *map(Paragraph, caveats(result)),
        Table(["ERROR CLASS", *map(str.upper, _LOSS_COUNTS), "COST", "F LOST"], rows),
    ]
    if classes:
        costs = [(message.overall.ratios.lost, message.id) for message in result.messages]
        worst = sorted(costs, key=lambda cost: (-cost[0], cost[1]))[:_WORST_MESSAGES]
        blocks += [
            Paragraph(f"The costliest class is {classes[0].name}: {classes[0].description}."),
            Table(["MESSAGE", "COST"], [[name, f"{cost:.0f}"] for cost, name in worst if cost]),
            Paragraph("To see the fills of a message, add --message ID."),
        ]
    return [*blocks, Code(result.signature)]


def object_title(explained: ExplainedObject) -> str:
    title = explained.kind.replace("_", " ")
    return title if explained.status == "aligned" else f"{title} ({explained.status})"


def pair_title(explained: ExplainedObject) -> str:
    kind = explained.kind
    if explained.status == "aligned":
        return f"Key {kind} {explained.key_id} and response {kind} {explained.response_id}"
    if explained.key_id is None:
        return f"Response {kind} {explained.response_id} is spurious"
    return f"Key {kind} {explained.key_id} is {explained.status}"


def grouped(explanation: Explanation, schema: Schema) -> list[tuple[str, list[ExplainedObject]]]:
    """Each top-level object with all that is inside it, under a title. Floating ones come last."""
    groups: list[tuple[str, list[ExplainedObject]]] = []
    floating = []
    for explained in explanation.objects:
        if explained.kind == schema.root.name:
            groups.append((f"The {explained.kind} itself", [explained]))
        elif explained.depth == 0:
            floating.append(explained)
        elif explained.depth == 1:
            groups.append((pair_title(explained), [explained]))
        else:
            groups[-1][1].append(explained)
    return groups + [("Objects, aligned anywhere in the message", floating)] * bool(floating)


def refusal_text(refusal: Refusal) -> str:
    pair = f"Key {refusal.kind} {refusal.key_id} and response {refusal.kind} {refusal.response_id}"
    return f"{pair} are not aligned: {refusal.reason}."


def emptiness(schema: Schema) -> str:
    return f"Both key and response count as {schema.empty}."


def why(fill: ExplainedFill) -> str:
    """The rule behind a verdict, and the class of error where it adds to that."""
    if fill.key and fill.response:
        return f"{fill.reason}; {fill.error_class}" if fill.error_class else fill.reason
    return fill.error_class or fill.reason


def message_report(result: Run, explanation: Explanation, text: str | None) -> list[Block]:
    blocks: list[Block] = [Heading(explanation.message_id)]
    blocks += map(Paragraph, text.split("\n\n") if text else ())
    schema = result.method.schema
    for title, objects in grouped(explanation, schema):
        rows = []
        for explained in objects:
            if explained.depth != 1 and explained.kind != schema.root.name:
                rows.append(
                    [explained.kind.replace("_", " ").upper(), "", "", explained.status, ""]
                )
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
    if not explanation.objects:
        blocks.append(Paragraph(emptiness(schema)))
    blocks += [Paragraph(refusal_text(refusal)) for refusal in explanation.refusals]
    return [
        *blocks,
        *map(Paragraph, caveats(result)),
        tally_table("OVERALL", {"message": explanation.tally}),
        Code(result.signature),
    ]


def explain_data(
    result: Run, classes: Sequence[ErrorClass], explanations: Sequence[Explanation]
) -> Data:
    def as_text(_owner: object, _field: object, value: object) -> object:
        return str(value) if isinstance(value, Fill) else value

    return {
        "response": result.name,
        "condition": result.method.condition.name,
        "signature": result.signature,
        "overall": tally_data(result.overall),
        "error_classes": [
            {"name": each.name, "description": each.description}
            | {count: getattr(each.tally, count) for count in _LOSS_COUNTS}
            | {"cost": each.cost, "f1_cost": each.f1_cost}
            for each in classes
        ],
        "messages": [
            asdict(one, value_serializer=as_text) | {"tally": tally_data(one.tally)}
            for one in explanations
        ],
        **unreadable_data(result.unreadable_messages),
        "notes": result.notes,
    }
