"""An analyst's work in a browser. The tests share one site, and each has a region and source of its own."""

import re
import signal
from contextlib import contextmanager
from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from surveillance.weeks import WeekSystem
from tests import made_up
from tests.processes.browsing import faultless_page
from tests.processes.running import wait_for

PATIENCE = 120_000
PASSWORD = "a long enough password"
ADMIN = "/admin/surveillance/"


@pytest.fixture(scope="module")
def desk(new_site, browser):
    site = new_site("sqlite")
    signing_up = site.env | {"DJANGO_SUPERUSER_PASSWORD": PASSWORD}
    site.run("createsuperuser", "--noinput", "--username", "admin", "--email", "", env=signing_up)
    worker = site.celery("worker", "--pool", "solo")
    try:
        address = site.web()
        context = browser.new_context(base_url=address)
        sign_in(context.new_page(), "admin").close()
        yield SimpleNamespace(site=site, worker=worker, address=address, context=context)
        context.close()
    finally:
        site.kill()


@pytest.fixture
def page(desk):
    with faultless_page(desk.context, desk.address) as page:
        yield page


@contextmanager
def paused(worker):
    """So that a page is sure to be seen while its job is still to be done."""
    worker.send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        worker.send_signal(signal.SIGCONT)


def sign_in(page, name, address="/admin/"):
    page.goto(address)
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Log in")
    expect(page.locator("#attention")).to_be_visible()
    return page


def press(page, button):
    page.get_by_role("button", name=button, exact=True).click()


def choose_file(page, form, text, name="file.csv"):
    page.goto(ADMIN + form)
    page.get_by_label("File").set_input_files({"name": name, "mimeType": "text/csv", "buffer": text.encode()})


def preview_posts(page, source, region="wales", text=None, name="posts.jsonl"):
    choose_file(page, "postimport/add/", text or "\n".join(made_up.post(n, "Tea") for n in range(20)), name)
    page.get_by_label("The posts are").select_option("sample")
    page.get_by_label("Region").select_option(region)
    page.get_by_label("Source").fill(source)
    press(page, "Preview")


def import_posts(page, source, region="wales", name="posts.jsonl"):
    preview_posts(page, source, region, name=name)
    press(page, "Import")
    wait_for_the_worker(page)
    return page.url


def wait_for_the_worker(page):
    expect(page.locator("#status")).to_be_visible()
    expect(page.locator("[data-busy]")).to_have_count(0, timeout=PATIENCE)


def remove(page, button):
    page.get_by_label("I understand").check()
    with page.expect_navigation():
        press(page, button)
    wait_for_the_worker(page)


def texts(desk, source):
    return desk.site.value(
        f"SELECT count(text) FROM $post JOIN $source ON source_id = $source.id WHERE name = '{source}'"
    )


def test_a_double_click_imports_once_a_tick_stays_and_the_regions_are_named(page, desk):
    preview_posts(page, "double")
    expect(page.locator("#posts")).to_contain_text("Tea")
    with paused(desk.worker):
        page.get_by_role("button", name="Import").dblclick()
        expect(page.locator("#status")).to_have_text("Not finished")
        page.get_by_label("I understand").check()
    wait_for_the_worker(page)
    expect(page.get_by_label("I understand")).to_be_checked()
    expect(page.locator("#counts")).to_contain_text("20 stored, 0 duplicate")
    expect(page.locator("#regions")).to_have_text("Wales (20)")
    expect(page.locator("#regions a")).to_have_attribute("href", "/regions/wales/")
    page.goto(ADMIN + "postimport/")
    expect(page.locator("#result_list tr", has_text="double")).to_have_count(1)


def test_a_repeat_says_which_import_holds_its_posts_and_restores_deleted_text(page, desk):
    first = import_posts(page, "twice", name="first.jsonl")
    import_posts(page, "twice")
    remove(page, "Delete the text")
    expect(page.locator(".messagelist")).to_contain_text("no text was deleted")
    remove(page, "Undo this import")
    assert texts(desk, "twice") == 20
    page.locator("#holders").get_by_role("link", name="first.jsonl").click()
    expect(page).to_have_url(first)

    remove(page, "Delete the text")
    assert texts(desk, "twice") == 0
    import_posts(page, "twice")
    expect(page.locator("#counts")).to_contain_text("20 with text restored")
    assert texts(desk, "twice") == 20


def test_a_wrong_region_is_put_right_by_following_the_hints(page):
    import_posts(page, "moved", "wales", name="wrong.jsonl")
    second = import_posts(page, "moved", "scotland")
    expect(page.locator("#holders")).to_contain_text("That was for Wales")
    page.get_by_role("link", name="wrong.jsonl").click()
    remove(page, "Undo this import")
    page.goto("/admin/")
    expect(page.locator("#attention")).to_contain_text("Import it again")

    import_posts(page, "moved", "scotland")
    expect(page.locator("#regions")).to_have_text("Scotland (20)")
    page.goto(second)
    expect(page.locator(".errornote")).to_have_count(0)
    page.goto("/admin/")
    expect(page.locator("#attention")).not_to_contain_text("Import it again")


def test_posts_in_an_unknown_layout_are_explained_once(page):
    preview_posts(page, "norsk", "", text="tid;melding\n2020-01-06 12:00;Te og kake")
    page.get_by_label("What tid is").select_option("created_at")
    page.get_by_label("What melding is").select_option("text")
    press(page, "Preview")
    expect(page.locator(".errornote")).to_contain_text("Choose their region")
    page.get_by_label("Region").select_option("no")
    press(page, "Preview")
    press(page, "Import")
    wait_for_the_worker(page)
    expect(page.locator("#regions")).to_have_text("Norway (1)")

    preview_posts(page, "norsk", "", text="tid;melding\n2020-01-13 12:00;Regn igjen")
    expect(page.locator("#posts")).to_contain_text("Regn igjen")
    expect(page.locator("#recognised")).to_contain_text("Norway")
    expect(page.locator("#questions")).to_be_hidden()


def test_a_user_who_is_put_in_analysts_can_sign_in(page, browser):
    page.goto("/admin/auth/user/add/")
    page.get_by_label("Username").fill("newcomer")
    page.locator("#id_password1").fill(PASSWORD)
    page.locator("#id_password2").fill(PASSWORD)
    press(page, "Save and continue editing")
    page.locator("#id_groups_from").get_by_text("Analysts").dblclick()
    press(page, "Save")
    expect(page.locator(".messagelist")).to_contain_text("was changed")
    with browser.new_context() as theirs:
        sign_in(theirs.new_page(), "newcomer", page.url.partition("auth/")[0])


def test_a_report_is_uploaded_previewed_confirmed_and_undone(page, desk):
    import_posts(page, "before any rates", "northern-ireland")
    wait_for(lambda: not desk.site.rows("SELECT 1 FROM $job"), 120)
    page.goto("/regions/northern-ireland/")
    expect(page.locator("#lacks")).to_contain_text("no official rates")
    first = WeekSystem.ISO.start_of(timezone.localdate()) - timedelta(weeks=21)
    report = made_up.rates_csv(made_up.illness(7 * 20), "northern-ireland", first)
    page.goto("/admin/")
    page.get_by_role("link", name="Upload a report").click()
    page.get_by_label("File").set_input_files(
        {"name": "rates.csv", "mimeType": "text/csv", "buffer": report.encode()}
    )
    press(page, "Preview")
    expect(page.locator("#recognised")).to_contain_text("20 new")
    expect(page.locator("#chart .point")).to_have_count(20)
    press(page, "Confirm")
    expect(page.locator("#progress")).to_contain_text("1 of 1", timeout=PATIENCE)
    record = page.url
    page.goto("/regions/northern-ireland/")
    expect(page.locator("#chart .js-plotly-plot")).to_contain_text("Official")
    expect(page.locator("#accuracy")).to_contain_text("MAE")

    page.goto(record)
    page.get_by_label("I understand").check()
    press(page, "Undo this upload")
    expect(page.locator("#progress")).to_contain_text("1 of 1", timeout=PATIENCE)
    page.goto("/regions/northern-ireland/")
    expect(page.locator("#lacks")).to_contain_text("no official rates")
    expect(page.locator("#chart")).to_have_count(0)


def test_an_unknown_report_is_explained_once_and_a_tick_outlasts_its_refit(page, desk):
    header = "aar;uke;alder;ils\n"
    choose_file(page, "report/add/", header + "2020;53;alle;1,5\n2020;53;0-4;2,25")
    press(page, "Preview")
    expect(page.locator(".glimpse")).to_contain_text("2,25")
    for heading, meaning in (("aar", "Year"), ("uke", "Week number"), ("ils", "Rate")):
        page.get_by_label(f"What {heading} is").select_option(label=meaning)
    page.get_by_label("Rows to take, by alder").select_option(label="Only alle")
    page.get_by_label("Region:").select_option("no")
    page.get_by_label("Unit:").select_option("per_1000")
    press(page, "Preview")
    expect(page.locator("#recognised")).to_contain_text("1 new")
    with paused(desk.worker):
        press(page, "Confirm")
        expect(page.locator("#progress")).to_contain_text("0 of 1")
        page.get_by_label("I understand").check()
    expect(page.locator("#progress")).to_contain_text("1 of 1", timeout=PATIENCE)
    expect(page.get_by_label("I understand")).to_be_checked()

    choose_file(page, "report/add/", header + "2021;1;0-4;3,5\n2021;1;alle;2")
    press(page, "Preview")
    expect(page.locator("#recognised")).to_contain_text("Norway")
    press(page, "Confirm")
    expect(page.locator("#progress")).to_be_visible()
    stored = "SELECT rate FROM $officialrate JOIN $report r ON report_id = r.id WHERE region_code = 'no'"
    assert sorted(desk.site.rows(stored)) == [(150,), (200,)]


def test_a_file_that_needs_a_region_is_kept_while_the_form_asks(page):
    choose_file(page, "report/add/", "week_start,rate,unit\n2020-01-06,7,per_100k")
    press(page, "Preview")
    expect(page.locator(".errornote")).to_contain_text("Give the region.")
    page.get_by_label("Region:").select_option("ie")
    press(page, "Preview")
    expect(page.locator("#recognised")).to_contain_text("Ireland")


def test_a_typed_rate_is_faulted_on_its_own_line(page):
    page.goto(ADMIN + "report/type/")
    page.get_by_label("Region").select_option("se")
    page.get_by_label("Unit").select_option("per_100k")
    for typed, line in (("2020-W02 x\n2020-W03 4", 1), ("2020-W02 -1", 1), ("\n2020-W02 1\n\n2020-W54 4", 4)):
        page.get_by_label("Rates").fill(typed)
        press(page, "Preview")
        expect(page.locator(".errornote, .errorlist")).to_contain_text(f"Line {line}:")


def test_an_added_threshold_replaces_the_computed_one(page, desk):
    choose_file(page, "report/add/", made_up.rates_csv(made_up.illness(5 * 365), "dk"))
    press(page, "Preview")
    press(page, "Confirm")
    expect(page.locator("#progress")).to_contain_text("1 of 1", timeout=PATIENCE)
    season = desk.site.value("SELECT max(season) FROM $threshold")
    page.goto(ADMIN + "threshold/")
    row = page.locator("#result_list tr", has_text=str(season))
    expect(row.locator("td").nth(2)).to_have_text(re.compile(r"^\d+(\.\d\d?)?$"))
    page.goto(ADMIN + "threshold/add/")
    page.get_by_label("Series").select_option(label=page.locator("option", has_text="Denmark").inner_text())
    for label, value in (
        ("Season", season),
        ("Epidemic", 12),
        ("Medium", 30),
        ("High", 60),
        ("Very high", 90),
    ):
        page.get_by_label(f"{label}:", exact=True).fill(str(value))
    press(page, "Save")
    expect(row.locator("td").nth(2)).to_have_text("12")
