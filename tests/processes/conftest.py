import os
import re
import shutil
from types import SimpleNamespace

import pytest
from playwright.sync_api import sync_playwright

from tests.processes.running import serving


@pytest.fixture(scope="package")
def browser():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs Chromium or Chrome on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture(scope="package")
def demo(tmp_path_factory):
    # The demo must ignore these, and would fail if it did not.
    real_site = {"DATABASE_URL": "postgres://127.0.0.1:1/real", "CELERY_BROKER_URL": "redis://127.0.0.1:1"}
    with serving(tmp_path_factory.mktemp("demo"), "demo", **real_site) as (address, printed):
        yield SimpleNamespace(address=address, password=re.search(r"password (\S+)", printed)[1])


@pytest.fixture
def page(browser, demo):
    context = browser.new_context(base_url=demo.address)
    page, problems = context.new_page(), []
    page.on("pageerror", lambda error: problems.append(str(error)))
    page.on("console", lambda message: message.type == "error" and problems.append(message.text))
    page.on("request", lambda request: request.url.startswith(demo.address) or problems.append(request.url))
    yield page
    context.close()
    assert not problems


@pytest.fixture
def analyst(page, demo):
    page.goto("/admin/")
    page.get_by_label("Username").fill("admin")
    page.get_by_label("Password").fill(demo.password)
    page.get_by_role("button", name="Log in").click()
    return page
