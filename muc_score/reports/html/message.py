"""One message of the HTML report: its aligned objects, and its text with the fills marked."""

import re
from collections.abc import Iterator
from itertools import groupby

from lxml.builder import E

from muc_score.analysis.explanation import ExplainedFill, ExplainedObject, Explanation
from muc_score.errors import plain
from muc_score.reports.blocks import percent
from muc_score.reports.explain import emptiness, grouped, object_title, refusal_text, why
from muc_score.reports.html.tables import Element
from muc_score.reports.passages import Passages
from muc_score.schema.types import Schema

# Every verdict has a sign as well as a colour.
SIGNS = {
    "correct": "\u2713",
    "partial": "\u00bd",
    "incorrect": "\u2717",
    "missing": "\u2212",
    "spurious": "+",
    "optional": "?",
}


def message_element(explanation: Explanation, text: str | None, schema: Schema) -> Element:
    fills = [fill for explained in explanation.objects for fill in explained.fills]
    classes = list(dict.fromkeys(fill.error_class for fill in fills if fill.error_class))
    summary = E.summary(
        E.span({"class": "id"}, plain(explanation.message_id)),
        E.span({"class": "figure"}, f"loss {explanation.cost:.0f}"),
        E.span({"class": "figure"}, f"F {percent(explanation.tally.f1)}"),
        E.span({"class": "chips"}, *(E.span({"class": "chip"}, name) for name in classes)),
    )
    alignment = E.div(
        {"class": "alignment"},
        *(_group_table(*group, schema) for group in grouped(explanation, schema)),
        *(E.p({"class": "aside"}, plain(refusal_text(one))) for one in explanation.refusals),
    )
    if not explanation.objects:
        alignment.append(E.p({"class": "aside"}, emptiness(schema)))
    body = E.div({"class": "body"}, alignment)
    if text is not None:
        body.append(E.div({"class": "text"}, *_marked(text, fills, schema)))
    attributes = {
        "class": "message",
        "data-id": plain(explanation.message_id),
        "data-loss": f"{explanation.cost:g}",
        "data-f": f"{explanation.tally.reward:.4f}",
        "data-classes": " ".join(classes),
    }
    return E.details(attributes, summary, body)


def _group_table(title: str, objects: list[ExplainedObject], schema: Schema) -> Element:
    headers = ("Slot", "Key", "Response", "Verdict", "Why")
    bodies = (
        E.tbody(
            E.tr(E.th(object_title(explained), {"class": "object"}, colspan="5", scope="rowgroup")),
            *(_fill_row(fill, schema) for fill in explained.fills),
        )
        for explained in objects
    )
    head = E.thead(E.tr(*(E.th(header, scope="col") for header in headers)))
    return E.table({"class": "fills"}, E.caption(plain(title)), head, *bodies)


def _fill_row(fill: ExplainedFill, schema: Schema) -> Element:
    return E.tr(
        E.td(schema.slots[fill.slot].field.replace("_", " ")),
        E.td(str(fill.key or "")),
        E.td(str(fill.response or "")),
        E.td(E.span({"class": f"verdict {fill.verdict}"}, f"{SIGNS[fill.verdict]} {fill.verdict}")),
        E.td(plain(why(fill))),
    )


def _marked(text: str, fills: list[ExplainedFill], schema: Schema) -> Iterator[Element | str]:
    """Where fills overlap, the shorter one shows."""
    passages = Passages("\n".join(map(plain, re.split(r"\n\s*\n", text))))
    strings = [fill for fill in fills if schema.slots[fill.slot].holds_phrases]
    strings.sort(key=lambda fill: list(SIGNS).index(fill.verdict), reverse=True)
    found = [
        (span, fill)
        for fill in strings
        for side in (fill.key, fill.response)
        for value in (side.values if side else ())
        for span in passages.find(value)
    ]
    owners: list[ExplainedFill | None] = [None] * len(passages.text)
    for (start, end), fill in sorted(found, key=lambda one: one[0][0] - one[0][1]):
        owners[start:end] = [fill] * (end - start)
    start = 0
    for _, run in groupby(owners, key=id):
        end = start + len(list(run))
        piece, owner = passages.text[start:end], owners[start]
        start = end
        if owner is None:
            yield piece
        else:
            title = f"{owner.slot}: {owner.verdict}"
            yield E.mark(
                piece, {"class": owner.verdict, "data-sign": SIGNS[owner.verdict]}, title=title
            )
