"""The report of ``explain --html``: one page that needs no other file and no network."""

from base64 import b64encode
from collections.abc import Mapping, Sequence
from hashlib import sha256
from importlib.resources import files

from lxml import html
from lxml.builder import E

from muc_score.analysis.diagnosis import ErrorClass
from muc_score.analysis.explanation import Explanation
from muc_score.analysis.run import Run
from muc_score.errors import plain
from muc_score.reports.blocks import percent
from muc_score.reports.html.message import SIGNS, message_element
from muc_score.reports.html.tables import Element, four_tables
from muc_score.reports.score import caveats

_ABOUT_TABLES = {
    "meta_slot": "Objects that were aligned, missing or spurious.",
    "object_tot": "Fills, with objects aligned inside their aligned parents.",
    "ff_object_tot": "Fills, with objects aligned anywhere in their message.",
    "pseudo_tot": "Fills, scored flat, without any objects.",
}


def page(
    result: Run,
    classes: Sequence[ErrorClass],
    explanations: Sequence[Explanation],
    texts: Mapping[str, str],
) -> str:
    """``texts`` are by ``message_key``, and may be empty."""
    style, script = (
        files(__package__).joinpath(name).read_text("utf-8") for name in ("page.css", "page.js")
    )
    script_hash = b64encode(sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{script_hash}'"
    name = plain(result.name) or "response"
    head = E.head(
        E.meta(charset="utf-8"),
        E.meta(name="viewport", content="width=device-width, initial-scale=1"),
        E.meta({"http-equiv": "Content-Security-Policy"}, content=policy),
        E.title(f"muc-score: {name}"),
        E.style(style),
    )
    tables = (
        E.div({"class": "card"}, table, E.p({"class": "aside"}, _ABOUT_TABLES[key]))
        for key, table in four_tables(result).items()
    )
    main = E.main(
        _header(result, name),
        E.section(E.h2("Where the credit went"), _chart(classes)),
        E.section(E.h2("Tables"), E.div({"class": "tables"}, *tables)),
        _messages(result, classes, explanations, texts),
    )
    document = E.html(head, E.body(main, E.script(script)), lang="en")
    return str(html.tostring(document, doctype="<!DOCTYPE html>", encoding="unicode")) + "\n"


def _header(result: Run, name: str) -> Element:
    overall = result.overall
    figures = {
        "F": percent(overall.f1, 2),
        "Recall": percent(overall.recall),
        "Precision": percent(overall.precision),
        "Messages": str(len(result.messages)),
    }
    return E.header(
        E.h1(name),
        E.dl(*(E.div(E.dt(label), E.dd(figure)) for label, figure in figures.items())),
        *(E.p(caveat) for caveat in caveats(result)),
        E.code(result.signature),
    )


def _chart(classes: Sequence[ErrorClass]) -> Element:
    if not classes:
        return E.p("No credit was lost.")
    bars = (
        E.button(
            {"type": "button", "class": "bar", "data-class": each.name},
            E.span({"class": "name"}, each.name),
            E.span({"class": "track"}, E.span(style=f"width:{each.cost / classes[0].cost:.1%}")),
            E.span({"class": "figure"}, percent(each.f1_cost, 2)),
            E.span({"class": "aside"}, each.description),
        )
        for each in classes
    )
    note = "Points of F lost to each class of error. Choose a class to see its messages."
    return E.div({"class": "card chart"}, *bars, E.p({"class": "aside"}, note))


def _messages(
    result: Run,
    classes: Sequence[ErrorClass],
    explanations: Sequence[Explanation],
    texts: Mapping[str, str],
) -> Element:
    orders = {"loss": "Largest loss", "f": "Lowest F", "id": "Message id"}
    controls = E.div(
        {"class": "controls"},
        E.label("Search", E.input(id="search", type="search", placeholder="id, fill or text")),
        E.label(
            "Error class",
            E.select(E.option("any", value=""), *(E.option(c.name) for c in classes), id="class"),
        ),
        E.label(
            "Sort by", E.select(*(E.option(orders[by], value=by) for by in orders), id="order")
        ),
        E.output(id="shown"),
    )
    legend = E.p(
        *(E.span({"class": f"verdict {name}"}, f"{sign} {name}") for name, sign in SIGNS.items())
    )
    schema = result.method.schema
    messages = (
        message_element(one, texts.get(one.message_id), schema)
        for one in sorted(explanations, key=lambda one: (-one.cost, one.message_id))
    )
    return E.section(
        E.h2("Messages"), controls, legend, E.div(*messages, id="messages"), id="browse"
    )
