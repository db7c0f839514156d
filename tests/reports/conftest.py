"""Real browsers for the HTML report."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

QUIET = "--disable-background-networking --disable-component-update --disable-sync --disable-quic"


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    if chromium is None:
        pytest.skip("needs chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET.split())


@pytest.fixture
def new_page(browser):
    return lambda: browser.new_page(viewport={"width": 1280, "height": 900})


@pytest.fixture
def open_report(new_page, run, tmp_path):
    """Whatever a test does, the page must load nothing else and report no error."""
    path, page = tmp_path / "report.html", new_page()
    events = []
    for event in ("request", "pageerror", "console", "dialog"):
        page.on(event, lambda happened: events.append(happened))

    def invoke(*arguments):
        run("explain", *arguments, "--html", path)
        page.goto(path.as_uri())
        return page

    yield invoke
    page.close()
    assert {getattr(one, "url", str(one)).partition("#")[0] for one in events} == {path.as_uri()}
