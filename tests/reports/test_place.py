"""The HTML report keeps the reader's place, in Chromium and in Firefox."""

import json
import shutil
import time

import pytest

pytestmark = pytest.mark.slow


class Firefox:
    """As much of Playwright's page as these tests use. Playwright can't drive Debian's Firefox."""

    def __init__(self, driver):
        self.driver = driver

    def goto(self, url):
        self.driver.navigate(url)

    def reload(self):
        self.driver.refresh()

    def go_back(self):
        self.driver.go_back()

    def click(self, selector):
        self.driver.find_element("css selector", selector).click()

    def fill(self, selector, text):
        self.driver.find_element("css selector", selector).send_keys(text)

    def evaluate(self, expression):
        return self.driver.execute_script(f"return {expression}", sandbox=None)


@pytest.fixture(scope="module")
def firefox():
    path = shutil.which("firefox-esr") or shutil.which("firefox")
    if path is None:
        pytest.skip("needs firefox on the PATH")
    from marionette_driver.marionette import Marionette

    driver = Marionette(bin=path, headless=True, port=0, gecko_log="-")
    driver.start_session()
    driver.set_window_rect(width=1280, height=1000)
    yield Firefox(driver)
    driver.quit(in_app=False)
    driver.cleanup()


@pytest.fixture(params=["chromium", "firefox"])
def page(request, run, save, tmp_path):
    """700 messages of 40 rows, of which only the last is wrong. Odd ones lose a note too."""

    def side(last, note):
        rows = [{"name": f"row {n}", "size": n or last} for n in reversed(range(40))]
        records = (
            {"id": f"m{n}", "rows": rows, "note": note if n % 2 else "a"} for n in range(700)
        )
        return save("\n".join(map(json.dumps, records)), note)

    run("explain", "-k", side(0, "a"), side(-1, "b"), "--html", tmp_path / "report.html")
    is_firefox = request.param == "firefox"
    page = (
        request.getfixturevalue("firefox") if is_firefox else request.getfixturevalue("new_page")()
    )
    page.goto((tmp_path / "report.html").as_uri())
    return page


def settled(page, expression):
    """A browser would restore its own offset a moment after the page has scrolled."""
    time.sleep(0.3)
    return page.evaluate(expression)


def is_in_window(page, selector):
    box = settled(page, f"document.querySelector({selector!r}).getBoundingClientRect().toJSON()")
    return box["top"] >= -1 and box["bottom"] <= page.evaluate("innerHeight")


def opened(page):
    return settled(
        page, "[...document.querySelectorAll('.message[open]')].map(one => one.dataset.id)"
    )


def shows(page, name):
    return opened(page) == [name] and is_in_window(page, ".message[open] summary")


def test_a_message_stays_in_the_window_after_reload_and_back_and_from_a_link(page):
    page.click("[data-id=m401] summary")
    page.click("#more")
    page.click("[data-id=m600] summary")
    link = page.evaluate("location.href")
    page.reload()
    assert shows(page, "m600")
    page.go_back()
    assert shows(page, "m401")
    page.goto("about:blank")
    page.goto(link)
    assert shows(page, "m600")


def test_the_message_that_opens_by_itself_is_in_the_address(page):
    assert settled(page, "[location.hash, scrollY]") == ["#message=m1", 0]
    page.reload()
    assert settled(page, "scrollY") == 0
    page.click(".bar[data-slot=note]")
    assert page.evaluate("location.hash") == "#slot=note&message=m1"
    page.reload()
    assert shows(page, "m1")


def test_a_link_never_opens_another_message(page):
    notice = "document.querySelector('#notice:not([hidden])').textContent"
    page.evaluate("location.hash = 'message=m9999'")
    assert (opened(page), page.evaluate(notice)) == (
        [],
        "There is no message m9999 in this report.",
    )
    page.evaluate("location.hash = 'slot=note&message=m2'")
    assert shows(page, "m2")
    assert "does not match this choice" in page.evaluate(notice)


def test_the_first_matching_row_is_at_hand(page):
    page.click(".bar[data-slot='rows.size']")
    assert is_in_window(page, "tr.picked")
    page.click("#clear")
    page.fill("#search", "row 11")
    assert is_in_window(page, ".message[open] td .hit")
    page.click(".message[open] .more-rows")
    assert page.evaluate("document.querySelectorAll('.message[open] td:first-child').length") == 81
