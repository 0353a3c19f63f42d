import re
import shutil
from contextlib import ExitStack
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import pytest
from playwright.sync_api import sync_playwright

from tests import made_up
from tests.processes.browsing import faultless_page
from tests.processes.running import serving
from tests.processes.servers import Postgres, chromium
from tests.processes.sites import Site


@pytest.fixture(scope="package")
def browser():
    """Not for the session: Django refuses queries while Playwright's event loop runs."""
    path = chromium()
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
    with browser.new_context(base_url=demo.address) as context, faultless_page(context, demo.address) as page:
        yield page


@pytest.fixture
def analyst(page, demo):
    page.goto("/admin/")
    page.get_by_label("Username").fill("admin")
    page.get_by_label("Password").fill(demo.password)
    page.get_by_role("button", name="Log in").click()
    return page


@pytest.fixture(scope="session")
def postgres():
    """Starts the server when it is first called for."""
    with ExitStack() as stack:

        @cache
        def server():
            # Not under pytest's folder, which only the current user may enter.
            started = Postgres(Path(stack.enter_context(TemporaryDirectory())))
            stack.callback(started.crash)
            return started

        yield server


@pytest.fixture(scope="session")
def new_site(postgres, tmp_path_factory):
    """Makes a migrated site on "sqlite" or "postgresql", as a copy of the first such, which is quicker."""
    firsts = {}

    def make(database, like=None):
        home = tmp_path_factory.mktemp(database)
        if like is None and database not in firsts:
            url = postgres().new_database() if database == "postgresql" else ""
            firsts[database] = Site(tmp_path_factory.mktemp(database), url)
            firsts[database].run("migrate")
        like = like or firsts[database]
        shutil.copytree(like.home, home, dirs_exist_ok=True)
        return Site(home, like.url and postgres().new_database(like.url))

    return make


@pytest.fixture(params=["sqlite", "postgresql"])
def site(request, new_site):
    site = new_site(request.param)
    yield site
    site.kill()


@pytest.fixture(scope="session")
def archive(new_site):
    """Enough posts for several parts, and the counts of a clean import of them."""
    clean, size = new_site("sqlite"), 170_000
    texts = ["Tea and cake"] * 300 + ["A cough", "Fever", "I have the flu", "Get a flu jab"]
    places = made_up.LEEDS, made_up.LONDON
    path = clean.home / "posts.jsonl"
    path.write_text(
        "".join(
            made_up.post(n, texts[n % 304], f"2020-01-0{1 + n % 7}T12:00:00Z", **places[n % 3 > 0]) + "\n"
            for n in range(size)
        )
    )
    clean.run("import_posts", path)
    return SimpleNamespace(path=path, posts=size, counts=clean.counts())
