"""The HTML report, in a real browser."""

import json

import pytest

from tests.support.paths import EXAMPLES, KEY, RESPONSE, TEXTS

pytestmark = pytest.mark.slow


@pytest.fixture
def page(open_report, save):
    hostile = "A KIOSK <img src=x onerror=alert(1)> </div></script> OF \u00d1AND\u00da\u2019S"
    texts = save(TEXTS.read_text().replace("A KIOSK", hostile))
    return open_report("-k", KEY, RESPONSE, "--texts", texts)


def shown(page):
    return [name[-1] for name in page.locator(".message:visible .id").all_inner_texts()]


def test_messages_can_be_sorted_and_filtered(page):
    assert shown(page) == ["4", "2", "1", "3"]
    page.select_option("#order", "id")
    assert shown(page) == ["1", "2", "3", "4"]
    page.fill("#search", "kiosk")
    assert (shown(page), page.inner_text("#shown")) == (["1"], "1 of 4 messages")
    page.fill("#search", "")
    page.click(".bar[data-class=wrong-incident]")
    assert shown(page) == ["2"]


def test_fills_are_marked_in_the_text_by_sign_as_well_as_colour(page):
    page.click("[data-id=DEMO-0002] summary")
    marks = page.locator("[data-id=DEMO-0002] mark").evaluate_all(
        "marks => marks.map(mark => mark.textContent + getComputedStyle(mark, '::after').content)"
    )
    assert 'POLICE POST"\u2713"' in marks
    assert 'OFFICER"\u2212"' in marks


def test_nothing_is_cut_off(page):
    assert page.locator("table.counts").count() == 4
    overflowing = "cards => cards.filter(card => card.scrollWidth > card.clientWidth).length"
    assert page.locator(".card").evaluate_all(overflowing) == 0
    page.set_viewport_size({"width": 400, "height": 800})
    assert page.locator("html").evaluate_all(overflowing) == 0
    page.click("#open-all")
    assert page.locator("html").evaluate_all(overflowing) == 0
    assert (
        page.locator(".classes .bar .aside:visible").count()
        == page.locator(".classes .bar").count()
    )


def assert_bars_add_up(page):
    for bar in page.locator(".bar:visible:not([data-near])").all():
        page.click("#clear")
        bar.click()
        points = [
            float(text.split()[0]) for text in page.locator(".message .points").all_inner_texts()
        ]
        counts = [
            int(text.split()[0]) for text in page.locator(".message .count").all_inner_texts()
        ]
        figure = bar.locator(".figure").inner_text()
        assert points == sorted(points, reverse=True)
        assert sum(points) == pytest.approx(float(figure), abs=0.005 * (len(points) + 1))
        assert f"{sum(counts)} lost fills, {figure} points" in page.inner_text("#total")
        assert page.locator("tr.picked").count() == min(counts[0], 15)
        assert page.locator(".message summary:focus").count() == 1


def test_a_chosen_bar_ranks_the_messages_by_its_own_loss(page):
    assert_bars_add_up(page)


def test_a_real_run(open_report, real_data):
    response = real_data / "muc34/TEST/RESULTS/TST3/GE/response.tst3"
    page = open_report("-k", "tst3", response, "--texts", "tst3")
    assert_bars_add_up(page)
    page.click("#clear")
    page.click(".bar[data-class=spurious-incident]")
    assert page.locator(".message[open] .id").all_inner_texts() == ["TST3-MUC4-0033"]


def test_the_choice_is_in_the_address_and_survives_reload_and_back(page):
    page.click(".bar[data-class=wrong-incident]")
    page.click("#clear")
    page.select_option("#order", "id")
    page.locator("#search").press_sequentially("bank")
    page.reload()
    assert (shown(page), page.input_value("#search"), page.input_value("#order")) == (
        ["1"],
        "bank",
        "id",
    )
    for expected in (["1", "2", "3", "4"], ["4", "2", "1", "3"], ["2"]):
        page.go_back()
        assert shown(page) == expected
    assert page.url.endswith("#class=wrong-incident&message=DEMO-0002")


def test_a_link_opens_its_message(page):
    page.click("[data-id=DEMO-0001] summary")
    link = page.url
    page.click("#clear")
    page.goto(link)
    assert page.locator(".message[open] .id").all_inner_texts() == ["DEMO-0001"]


@pytest.mark.parametrize(
    ("search", "expected"),
    [("nandu's", ["1"]), ("M\u00cdLL", ["4"]), ("verdict", []), ("spurious", [])],
)
def test_search_finds_the_users_words_and_shows_them(page, search, expected):
    page.fill("#search", search)
    assert shown(page) == expected
    assert (
        bool(page.locator(".snippet .hit").count())
        == bool(page.locator(".text .hit").count())
        == bool(expected)
    )


def test_a_mark_never_hides_a_loss_and_leads_to_its_row_by_keyboard(open_report, save):
    key = {"id": "m", "text": "Ana met Eva.", "a": [{"n": 7, "who": "Ana"}, {"n": 8, "who": "Ana"}]}
    response = {"id": "m", "a": [{"n": 7, "who": "Ana"}, {"n": 8}]}
    page = open_report("-k", save(json.dumps(key), "key"), save(json.dumps(response)))
    mark = page.locator("mark")
    assert (mark.get_attribute("class"), mark.get_attribute("data-sign")) == (
        "missing",
        "\u2212\u2713",
    )
    mark.press("Enter")
    assert "missing" in page.locator("tr:has(:focus)").inner_text()
    page.click(".more-rows")
    page.locator("caption button").last.press("Enter")
    assert mark.get_attribute("class") == "correct chosen"
    page.locator("caption button").last.press("Enter")
    assert (mark.get_attribute("class"), page.locator("tr.chosen").count()) == ("missing", 0)
    page.locator(".message summary").press("Enter")
    assert page.locator(".message[open]").count() == 0


def test_the_reason_stands_beside_the_incident(page):
    tables = page.locator("[data-id=DEMO-0004] table").all_inner_texts()
    assert "Key incident 1 is missing" in tables[0]
    assert "The nearest is response incident 1, but their incident types don't match." in tables[0]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_print_keeps_the_bars_and_whole_texts(page, scheme):
    page.set_viewport_size({"width": 700, "height": 100})
    page.click("#open-all")
    page.emulate_media(media="print", color_scheme=scheme)
    style = "(one, name) => getComputedStyle(one)[name]"
    assert page.locator(".track span").first.evaluate(style, "printColorAdjust") == "exact"
    assert page.locator("body").evaluate(style, "color") == "rgb(28, 35, 48)"
    is_cut = "all => all.some(one => one.scrollHeight > one.clientHeight + 1)"
    assert page.locator(".text").count() == 4
    assert not page.locator(".text, .alignment").evaluate_all(is_cut)


def test_notes_and_missing_messages_are_told_apart_from_errors(open_report, save):
    page = open_report(
        "-k", KEY, save((EXAMPLES / "model-objects.jsonl").read_text().splitlines()[0])
    )
    assert "no errors of extraction" in page.inner_text("header")
    assert "missing from the response" in page.text_content("#notes")
    assert page.locator("[data-id=DEMO-0002] .chip").all_inner_texts() == [
        "the response has no answer for the message at all"
    ]


def test_one_messages_page_has_its_own_chart(open_report):
    page = open_report("-k", KEY, RESPONSE, "--message", "DEMO-0004")
    assert page.title() == "Where examples lost its points in DEMO-0004"
    assert page.locator(".classes .bar .figure").all_inner_texts() == ["100.00"]


def test_what_changed(open_report):
    page = open_report("-k", KEY, EXAMPLES / "model-objects.jsonl", "--against", RESPONSE)
    page.click("[data-class=fixed]")
    assert shown(page)[0] == "4"
    assert "ARSON" in page.inner_text(".changes")
