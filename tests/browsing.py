"""Use a site in Chromium, as a person would."""

import shutil
from contextlib import contextmanager

import pytest

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
expect.set_options(timeout=60_000)

WHOLE_BROWSERS = ("chromium", "chromium-browser", "google-chrome")
# The same engine without the windows and toolbars, which take half of a test's CPU time though nobody sees them.
HEADLESS_SHELL = "chromium-headless-shell"
FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
DESKTOP = {"width": 1360, "height": 860}
PHONE = {"width": 390, "height": 780}


@contextmanager
def chromium(*flags):
    """A browser, for a fixture of a module's scope. Without one, the tests are skipped.

    With `flags` it is the whole browser, since the headless shell ignores many, such as those on cookies.
    """
    programs = WHOLE_BROWSERS if flags else (HEADLESS_SHELL, *WHOLE_BROWSERS)
    if not (program := next(filter(None, map(shutil.which, programs)), None)):
        pytest.skip("Chromium is not on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program, args=[*FLAGS, *flags])


@contextmanager
def visit(browser, user=None, viewport=DESKTOP, **options):
    """A tab in a new profile, signed in by the user's link. `options` are those of Playwright's `new_context`.

    The test fails if any tab of the profile logs a script's error or a violation of the content security policy.
    """
    options = {"base_url": user and user.server.url, "reduced_motion": "reduce"} | options
    context = browser.new_context(viewport=viewport, **options)
    context.set_default_timeout(60_000)
    complaints = []
    context.on("weberror", lambda error: complaints.append(error.error))
    context.on("console", lambda message: _is_fault(message) and complaints.append(message.text))
    try:
        page = context.new_page()
        if user:
            sign_in(page, user)
        yield page
    finally:
        context.close()
    assert not complaints, complaints


def _is_fault(message):
    """Chromium also logs advice, each refusal that the site means, and each request that finds no network."""
    if message.text.startswith("Failed to load resource"):
        return "/static/" in message.location["url"] or "status of 500" in message.text
    return message.type != "verbose"


def sign_in(page, user):
    page.goto(user.link)
    page.get_by_role("button", name="Sign in").click()
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()


def pass_on(page, user):
    """Give a tab to a user who has a session, with nothing left of the last. That costs less than a new one."""
    context = page.context
    for other in context.pages:
        other.unroute_all(behavior="ignoreErrors")
        if other is not page:
            other.close()
    context.unroute_all(behavior="ignoreErrors")
    page.goto(f"{user.server.url}/healthz")
    page.evaluate("localStorage.clear()")
    page.set_viewport_size(DESKTOP)
    context.clear_cookies()
    cookies = [{"name": name, "value": each.value, "url": user.server.url} for name, each in user.cookies.items()]
    context.add_cookies(cookies)
    return page


def assert_accessible(page):
    """Axe finds no violation in the page as it is, light or dark, and it doesn't scroll sideways."""
    from axe_playwright_python.sync_playwright import Axe

    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        only_colours = {"runOnly": ["color-contrast", "link-in-text-block"]} if scheme == "dark" else {}
        axe = Axe(axe_script="") if page.evaluate("'axe' in window") else Axe()  # loading it costs more than a run
        found = axe.run(page, options={"resultTypes": ["violations"], "preload": False, **only_colours})
        assert not found.violations_count, f"{page.url}, {scheme}: {found.generate_report()}"
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
