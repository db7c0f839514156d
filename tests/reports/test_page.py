"""The HTML report, in a real browser."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.support import KEY, RESPONSE, TEXTS

QUIET = "--disable-background-networking --disable-component-update --disable-sync --disable-quic"


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    if chromium is None:
        pytest.skip("needs chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET.split())


@pytest.fixture
def page(browser, run, tmp_path, save):
    path = tmp_path / "report.html"
    texts = save(TEXTS.read_text().replace("A KIOSK", "A KIOSK <img src=x onerror=alert(1)>"))
    run("explain", "-k", KEY, RESPONSE, "--texts", texts, "--html", path)
    page = browser.new_page(viewport={"width": 1280, "height": 900})
    events = []
    for event in ("request", "pageerror", "console", "dialog"):
        page.on(event, lambda happened: events.append(happened))
    page.goto(path.as_uri())
    yield page
    page.close()
    assert [event.url for event in events] == [path.as_uri()]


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
