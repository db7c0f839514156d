"""The HTML report shows why a point was lost, for any schema."""

import json

import pytest

from tests.support.paths import EXAMPLES

pytestmark = pytest.mark.slow

INVOICES = EXAMPLES / "invoices"


@pytest.fixture
def report(open_report, save):
    def invoke(key, response, *options):
        sides = (
            save("\n".join(json.dumps({"id": f"m{n}", **one}) for n, one in enumerate(side)), name)
            for name, side in (("key", key), ("response", response))
        )
        return open_report("-k", *sides, *options)

    return invoke


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def test_an_unreadable_answer_shows_what_was_written_and_where_it_broke(report):
    outputs = ['{"v": 1}', 'So: {"v": 2,, "w": "<b>"}', '{"v": [3, ']
    page = report([{"v": n} for n in (5, 2, 3)], [{"output": one} for one in outputs])
    page.click("header a:text('m1')")
    assert "its JSON is malformed" in page.inner_text(".unreadable")
    assert page.inner_text(".unreadable pre") == 'So: {"v": 2,broke here, "w": "<b>"}'
    page.click("header a:text('m2')")
    assert "it is cut off" in page.inner_text(".unreadable")
    assert page.inner_text(".unreadable pre") == '{"v": [3,broke here'


@pytest.mark.parametrize(
    ("key", "response", "marks", "types"),
    [
        ("60.000", "60,000", [".", ","], []),
        ("a  b", "a b", ["\u2423"], []),
        ("Acme", "ACME", ["cme", "CME"], []),
        (15, "15", [], ["number", "text"]),
        ("REACTANT", "CATALYST", [], []),
        (f"{'word ' * 40}one", f"{'word ' * 40}six", ["one", "six"], []),
    ],
)
def test_the_difference_is_marked(report, key, response, marks, types):
    page = report([{"v": key}], [{"v": response}], "--exact")
    for place in (".fills", ".confusions"):
        assert (texts(page, f"{place} .differs"), texts(page, f"{place} .type")) == (marks, types)
    assert len(page.inner_text(".confusions tbody")) < 120


def test_depth_is_shown_and_no_heading_is_empty(report):
    def side(value):
        inner = {"only": {"parts": [{"name": "pin", "size": value, "in": {"v": value}}]}}
        return [{"orders": [{"no": "A1", "holds": inner}]}]

    page = report(side(1), side(2))
    assert texts(page, "th.object") == ['holds.only.parts[0] "pin"', "holds.only.parts[0].in"]
    lefts = page.locator("th.object button").evaluate_all(
        "all => all.map(one => one.getBoundingClientRect().left)"
    )
    assert lefts[0] < lefts[1]


def test_a_near_miss_and_a_confusion_lead_to_their_examples(open_report):
    page = open_report("-k", INVOICES / "key.jsonl", INVOICES / "near-misses.jsonl")
    assert "--accept units" in page.inner_text(".bar[data-near=units]")
    page.click(".bar[data-near=units]")
    assert page.inner_text("#total").startswith("with 3 lost fills")
    page.click(".confusions td:has-text('wire')")
    assert texts(page, ".message .id") == ["inv-1"]
    assert "wire" in page.inner_text("tr.picked")


def test_a_slot_and_a_class_combine_and_search_finds_fields(open_report):
    page = open_report("-k", INVOICES / "key.jsonl", INVOICES / "response.jsonl")
    page.click(".bar[data-slot='items.price']")
    assert texts(page, ".message .id") == ["inv-2", "inv-3"]
    page.click(".bar[data-class=spurious-object]")
    assert (texts(page, ".message .id"), page.locator("tr.picked").count()) == (["inv-3"], 1)
    page.click(".bar[data-class=spurious-object]")
    assert texts(page, ".message .id") == ["inv-2", "inv-3"]
    page.click("#clear")
    page.fill("#search", "amount")
    assert texts(page, ".message[open] td .hit") == ["amount"]
    assert texts(page, "header dfn") == ["message", "fill", "slot", "aligned"]


def test_choosing_an_object_shows_its_own_passage_even_in_a_narrow_window(report):
    text = "Ana met Eva. " + "Nothing happened here. " * 300 + "Ana met Ruth in Oslo."
    people = [{"who": "Ana", "whom": "Ruth", "where": "Oslo"}] + [
        {"who": f"x{n}"} for n in range(9)
    ]
    page = report([{"text": text, "data": {"a": people, "b": 1}}], [{"data": {"b": 1}}])
    page.set_viewport_size({"width": 400, "height": 700})
    page.locator("caption button").first.click()
    is_seen = """one => {
        const box = one.getBoundingClientRect();
        return one.contains(document.elementFromPoint(box.left + 2, box.top + 2));
    }"""
    assert page.locator("mark.chosen").evaluate_all(f"all => all.map({is_seen})") == [
        False,
        True,
        True,
        True,
    ]


def test_against_sorts_by_the_change_in_f(report, save, run):
    wide = {f"f{n}": n for n in range(10)}
    key = [{"a": 1}, wide, {"a": 1, "b": 1}]
    before = [{"a": 1}, wide, {"a": 2, "b": 2}]
    after = [{"a": 2}, wide | {"f0": -1, "f1": -1}, {"a": 1}]
    earlier = save(
        "\n".join(json.dumps({"id": f"m{n}", **one}) for n, one in enumerate(before)), "old"
    )
    page = report(key, after, "--against", earlier)
    assert texts(page, "summary .f") == [
        "F 100.0 \u2192 0.0",
        "F 100.0 \u2192 80.0",
        "F 0.0 \u2192 66.7",
    ]
    assert "1 fill(s) were fixed, and 3 broken" in page.inner_text("main")
    assert page.locator(".shifts tbody tr").last.inner_text().split() == [
        "a",
        "50.0",
        "50.0",
        "+0.0",
        "1",
        "1",
    ]
    printed = run(
        "explain",
        "-k",
        earlier.with_name("key"),
        earlier.with_name("response"),
        "--against",
        earlier,
    ).stdout
    rows = printed.partition("CHANGED MESSAGE")[2].splitlines()[2:5]
    assert [row.split()[:3] for row in rows] == [
        ["m0", "100.0", "0.0"],
        ["m1", "100.0", "80.0"],
        ["m2", "0.0", "66.7"],
    ]
