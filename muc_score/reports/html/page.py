"""The report of ``explain --html``: one page that needs no other file and no network."""

import os
from base64 import b64encode
from collections.abc import Iterable, Iterator, Mapping, Sequence
from hashlib import sha256
from html import escape
from importlib.resources import files
from urllib.parse import urlencode

from lxml import html
from lxml.builder import E

from muc_score.analysis.diagnosis import Findings
from muc_score.analysis.explanation import ExplainedMessage
from muc_score.core.errors import Note, plain
from muc_score.reports.caveats import abridged, unreadable_caveats
from muc_score.reports.explain import changes_headline, run_caveats, shift_table
from muc_score.reports.html.content import content_json
from muc_score.reports.html.tables import Element, breakable, four_tables, table_element
from muc_score.reports.render import percent
from muc_score.scoring.scores import Scores

# In the order in which they depend on each other.
_SCRIPTS = ("model.js", "words.js", "differences.js", "passages.js", "message.js", "browse.js")
_MOST_SLOTS = 12
_MOST_LINKS = 20
_TERMS = {
    "message": "one document, with its right answer (the key) and the model's (the response)",
    "fill": "one value in an answer",
    "slot": "the field that it is in",
    "aligned": "said of a key's object and a response's that are taken to be the same thing",
}
_ABOUT_TABLES = {
    "meta_slot": "Objects that were aligned (COR), missing or spurious.",
    "object_tot": "Fills, with objects aligned inside their aligned parents.",
    "ff_object_tot": "Fills, with objects aligned anywhere in their message.",
    "pseudo_tot": "Fills, scored flat, without any objects.",
}
_COLUMNS = (
    "POS and ACT are the fills in the key and in the response. COR, PAR and INC are pairs that are "
    "correct, partial (half credit) and incorrect. SPU is spurious and MIS missing. REC is recall, "
    "PRE precision, OVG overgeneration (SPU over ACT), and F the harmonic mean of REC and PRE. "
    "* is a ratio with nothing to divide by."
)


def page(
    result: Scores,
    findings: Findings,
    explanations: Iterable[ExplainedMessage],
    notes: Sequence[Note] = (),
) -> Iterator[str]:
    """Yield the page in pieces, as a large one would take many times its size in memory."""
    style, *scripts = (
        files(__package__).joinpath(name).read_text("utf-8") for name in ("page.css", *_SCRIPTS)
    )
    script = "\n".join(scripts)
    script_hash = b64encode(sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{script_hash}'"
    head = E.head(
        E.meta(charset="utf-8"),
        E.meta(name="viewport", content="width=device-width, initial-scale=1"),
        E.meta({"http-equiv": "Content-Security-Policy"}, content=policy),
        E.title(_title(result)),
        E.style(style),
    )
    tables = (
        E.div({"class": "card"}, table, _aside(_ABOUT_TABLES[key]))
        for key, table in four_tables(result).items()
    )
    main = E.main(
        _header(result, findings, notes),
        *_changes(result, findings),
        _losses(findings),
        _browser(findings),
        E.section(E.h2("Tables"), E.div({"class": "cards"}, *tables), _aside(_COLUMNS)),
    )
    document = E.html(head, E.body(main, E.script(script, type="module")), lang="en")
    shell = str(html.tostring(document, doctype="<!DOCTYPE html>", encoding="unicode"))
    start, end, rest = shell.partition("</main>")
    yield f'{start}{end}<div id="data" hidden>'
    for piece in content_json(result, findings, explanations):
        yield escape(piece, quote=False)
    yield f"</div>{rest}\n"


def _title(result: Scores) -> str:
    """Return the page's title, which names the prediction.

    A file that is only called "response" goes by its folder's name.
    """
    folder, file = os.path.split(result.name)
    name = os.path.splitext(file)[0]
    if name.lower() in ("response", "predictions", "output") and folder:
        name = os.path.basename(folder)
    about = f" in {result.messages[0].id}" if len(result.messages) == 1 else ""
    return plain(f"Where {name or 'the response'} lost its points{about}")


def _aside(text: str) -> Element:
    return E.p({"class": "aside"}, plain(text))


def _header(result: Scores, findings: Findings, notes: Sequence[Note]) -> Element:
    """Return the top of the page: its title, headline figures and notes."""
    overall = result.overall
    figures = {
        "F": percent(overall.f1, 2),
        "Recall": percent(overall.recall),
        "Precision": percent(overall.precision),
        "Messages": str(len(result.messages)),
    }
    header = E.header(
        E.h1(_title(result)),
        E.dl(*(E.div(E.dt(label), E.dd(figure)) for label, figure in figures.items())),
        E.p(
            {"class": "aside terms"},
            *(E.span(E.dfn(term), f": {meaning}. ") for term, meaning in _TERMS.items()),
        ),
        *_banners(result, findings),
        E.code(plain(result.name)),
        E.code(result.signature),
    )
    if shown := abridged(notes):
        listed = E.ul(*(E.li(str(note)) for note in shown))
        header.append(
            E.details(E.summary(f"{len(set(notes))} note(s) on the input"), listed, id="notes")
        )
    return header


def _banners(result: Scores, findings: Findings) -> Iterator[Element]:
    """Yield a paragraph for each caveat and piece of advice."""
    for line in (*run_caveats(result, findings), *findings.advice):
        if line not in unreadable_caveats(result.unreadable_messages):
            yield E.p({"class": "caveat"}, plain(line))
    if ids := result.unreadable_messages:
        links = [
            E.a(plain(message_id), href=f"#{urlencode({'message': plain(message_id)})}")
            if message_id != "?"
            else message_id
            for message_id in ids[:_MOST_LINKS]
        ]
        if len(ids) > _MOST_LINKS:
            links.append(E.a("and the rest", href="#class=unreadable"))
        listed = (piece for link in links for piece in (" ", link))
        yield E.p({"class": "caveat"}, f"Unreadable, and scored as empty ({len(ids)}):", *listed)


def _changes(result: Scores, findings: Findings) -> list[Element]:
    """Return the section on what changed since an earlier run, if one was given."""
    if findings.against is None:
        return []
    buttons = (
        E.button(
            f"Show what was {name}", {"type": "button", "class": "control", "data-class": name}
        )
        for name in ("broken", "fixed")
    )
    summary = E.p(plain(changes_headline(result, findings.against)))
    table = table_element(shift_table("SLOT", findings.against.slots))
    card = E.div({"class": "card"}, summary, *buttons, E.div({"class": "shifts"}, table))
    return [E.section(E.h2("What changed"), card)]


def _bar(choice: str, name: str, lost: float, most: float, meaning: str = "") -> Element:
    return E.button(
        {"type": "button", "class": "bar", f"data-{choice}": plain(name)},
        E.span({"class": "name"}, *breakable(name)),
        E.span({"class": "track"}, E.span(style=f"width:{min(lost / most, 1):.1%}")),
        E.span({"class": "figure"}, percent(lost, 2)),
        E.span({"class": "aside"}, meaning),
    )


def _losses(findings: Findings) -> Element:
    """Return the section with the charts of what was lost."""
    title = E.h2("Points of F lost")
    if not findings.classes:
        return E.section(title, E.p("No credit was lost."))
    most = findings.classes[0].f1_cost
    classes = (
        _bar("class", error_class.name, error_class.f1_cost, most, error_class.description)
        for error_class in findings.classes
    )
    slots = [
        _bar("slot", slot.slot, slot.f1_cost, findings.slots[0].f1_cost) for slot in findings.slots
    ]
    if len(slots) > _MOST_SLOTS:
        rest = E.details(E.summary(f"{len(slots) - _MOST_SLOTS} more"), *slots[_MOST_SLOTS:])
        slots[_MOST_SLOTS:] = [rest]
    advice = _aside(
        "The bars add up to 100 \u2212 F. Choose a class, a slot or both to see their messages."
    )
    cards = [E.div({"class": "card slots"}, E.h3("By slot"), *slots)]
    if findings.confusions:
        cards.append(E.div({"class": "card"}, E.h3("Commonest confusions"), id="confusions"))
    charts = [E.div({"class": "card classes"}, E.h3("By class of error"), *classes, advice)]
    if findings.near_misses:
        near = (
            _bar(
                "near",
                near_miss.group,
                near_miss.f1_cost,
                most,
                f"--accept {','.join(near_miss.accept)}: {near_miss.description}",
            )
            for near_miss in findings.near_misses
        )
        about = _aside(
            "Values that differ only in this way, and may be right. Their loss is in the above."
        )
        charts.append(E.div({"class": "card near"}, E.h3("Near misses"), *near, about))
    return E.section(title, *charts, E.div({"class": "cards"}, *cards))


def _browser(findings: Findings) -> Element:
    """Return the section in which the script lists and filters the messages."""

    def menu(label: str, name: str, options: Mapping[str, str]) -> Element:
        listed = (E.option(plain(text), value=plain(value)) for value, text in options.items())
        return E.label(label, E.select(*listed, id=name))

    def button(label: str, name: str) -> Element:
        return E.button(label, {"type": "button", "class": "control"}, id=name)

    classes = [error_class.name for error_class in findings.classes]
    orders = {"loss": "Largest loss", "f": "Lowest F", "id": "Message id"}
    slots = [loss.slot for loss in findings.slots]
    if findings.against:
        classes += ["broken", "fixed"]
        orders["change"] = "Change in F"
        slots += [shift.name for shift in findings.against.slots]
    controls = E.div(
        {"class": "controls"},
        E.label(
            "Search", E.input(id="search", type="search", placeholder="id, field, value or text")
        ),
        menu("Class", "class", {"": "any"} | {name: name for name in classes}),
        menu("Slot", "slot", {"": "any"} | {slot: slot for slot in slots}),
        menu("Sort by", "order", orders),
        button("Clear", "clear"),
        button("Open all", "open-all"),
    )
    return E.section(
        E.h2("Messages", id="browse", tabindex="-1"),
        controls,
        E.p(E.output(id="shown"), " ", E.span(id="total")),
        E.p(id="legend"),
        E.p({"class": "caveat", "role": "status"}, id="notice", hidden=""),
        E.div(id="messages"),
        button("Show more", "more"),
        E.noscript("The messages need JavaScript."),
    )
