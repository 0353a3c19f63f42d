"""Every public page and control, in a real browser, on the demo."""

import csv
import io
import re
import subprocess
import sys
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from PIL import Image
from playwright.sync_api import expect

REGION = "/regions/south-england/"
PAGES = [
    "/",
    REGION,
    "/regions/wales/",
    f"{REGION}embed/",
    "/compare/",
    "/briefing/",
    "/find/?q=Bath",
    "/method/",
    "/api/v1/docs",
    "/status/",
]
WCAG_22_AA = {
    "runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"],
    "resultTypes": ["violations"],
}
# Axe is slow on long tables. Of a table's rows that differ only in their words, it is given the first.
MARK_REPEATED_ROWS = """() => document.querySelectorAll("tbody").forEach((body) => {
  const seen = new Set();
  for (const row of body.rows) {
    const markup = row.outerHTML.replace(/>\\s*[^<\\s][^<]*</g, ">words<");
    row.toggleAttribute("data-repeated", seen.has(markup));
    seen.add(markup);
  }
})"""
# Each stop of the Tab key must show where it is.
FOCUSED = """() => {
  const element = document.activeElement;
  element.dataset.reached = "";
  const outlined = getComputedStyle(element).outlineStyle !== "none";
  return element !== document.body && (outlined || element.type === "date");
}"""
UNREACHED = """() => [...document.querySelectorAll("a, summary, button, input, select, textarea, [tabindex]")]
  .filter((element) => element.checkVisibility() && !("reached" in element.dataset))
  .map((element) => element.outerHTML)"""
OVERPRINTED = """() => {
  const labels = [...document.querySelectorAll("#chart .annotation-text")];
  const touch = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  const box = (label) => label.getBoundingClientRect();
  return labels.filter((a) => labels.some((b) => a !== b && touch(box(a), box(b)))).map((a) => a.textContent);
}"""


@pytest.fixture(params=[(360, "dark"), (1280, "light")], ids=["360 dark", "1280 light"])
def visitor(request, page):
    page.set_viewport_size({"width": request.param[0], "height": 800})
    page.emulate_media(color_scheme=request.param[1])
    return page


def press(page, role, name, key="Enter", **options):
    page.get_by_role(role, name=name, **options).first.focus()
    page.keyboard.press(key)


@pytest.mark.parametrize("path", PAGES)
def test_each_page_is_accessible_fits_and_works_by_keyboard(visitor, path):
    page = visitor
    page.goto(f"{path}?period=12w" if path.startswith(REGION) else path)
    expect(page.locator(".plot .main-svg").first).to_have_count(min(page.locator(".plot").count(), 1))
    expect(page.locator("body")).to_contain_text("simulated data")
    page.evaluate("document.querySelectorAll('details').forEach((details) => (details.open = true))")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    page.evaluate(MARK_REPEATED_ROWS)
    found = Axe().run(page, context={"exclude": ["[data-repeated]"]}, options=WCAG_22_AA)
    assert not found.violations_count, found.generate_report()

    for _ in range(300):
        page.keyboard.press("Tab")
        if not page.evaluate(FOCUSED):
            break
    assert page.evaluate(UNREACHED) == []
    assert not page.context.cookies()


def test_a_regions_chart_is_reached_from_the_map_and_is_legible(visitor):
    page = visitor
    page.goto("/")
    press(page, "link", re.compile("South England: "))
    page.wait_for_selector("#chart .annotation")
    expect(page.locator("#chart .legend")).to_contain_text("Likely range")
    for name in ("Estimate", "Official", "Forecast", "Training period", "Baseline"):
        expect(page.locator("#estimates-chart")).to_contain_text(name)
    assert page.locator("#chart .legend li").count() <= 3
    assert page.evaluate(OVERPRINTED) == []
    expect(page.locator("#chart .annotation").last).to_have_text("1")
    expect(page.locator("#mae")).to_contain_text("MAE")
    assert page.locator("#chart .scatterlayer .js-fill").first.bounding_box()["height"] > 20


def test_on_a_phone_the_charts_controls_each_give_an_address_of_their_own(page):
    page.set_viewport_size({"width": 360, "height": 800})
    page.goto(REGION)
    press(page, "link", "12 weeks", exact=True)
    page.get_by_text("More options").press("Enter")
    for name in ("Weekly", "Full detail", "2010 method"):
        press(page, "link", name, exact=True)
        expect(page.get_by_role("link", name=name, exact=True)).to_have_attribute("aria-current", "true")
    assert page.url.endswith("?period=12w&step=weekly&detail=full&model=paper#chart")
    press(page, "link", "All", exact=True)
    for name in ("Fitted in training", "50% range", "Training of the current fit"):
        expect(page.locator("#chart .legend")).to_contain_text(name)

    rows = page.locator("#estimates-chart tbody tr")
    day = rows.nth(20).locator("th").text_content()
    page.get_by_label("From").fill(day)
    press(page, "button", "Show")
    expect(rows).to_have_count(21)
    page.locator("#estimates-chart summary").press("Enter")
    expect(rows.first).to_be_visible()
    with page.expect_download() as download:
        press(page, "link", "Download CSV")
    assert [row[0] for row in csv.reader(io.StringIO(download.value.path().read_text()))][1] == day


def test_a_chart_is_saved_as_an_image_and_a_city_is_found(visitor):
    page = visitor
    page.goto("/")
    page.get_by_label("Find a town").press_sequentially("leeds")
    expect(page.locator("#found")).to_contain_text("Leeds (England) is in North England", timeout=30_000)
    press(page, "link", "North England")
    page.wait_for_selector(".plot .main-svg")
    with page.expect_download() as download:
        press(page, "button", "Download Image")
    assert Image.open(download.value.path()).size == (2400, 1350)


def test_regions_are_compared_and_briefings_paged(visitor):
    page = visitor
    page.goto("/compare/?region=north-england")
    press(page, "checkbox", "South England", "Space")
    page.get_by_label("Period").select_option("12w")
    press(page, "button", "Compare")
    expect(page.locator(".legend li")).to_have_text(["North England", "South England"])
    expect(page.locator(".chart tbody tr")).to_have_count(12)

    press(page, "link", "Briefing")
    press(page, "link", "Week before")
    expect(page.locator("#stale")).to_contain_text("not current")
    page.emulate_media(media="print")
    expect(page.get_by_role("navigation").locator("visible=true")).to_have_count(0)


def test_charts_follow_a_change_to_dark(page):
    page.goto(f"{REGION}embed/")
    point = page.locator(".scatterlayer .trace .point").last
    expect(point).to_have_css("fill", "rgb(23, 34, 44)")
    page.emulate_media(color_scheme="dark")
    expect(point).to_have_css("fill", "rgb(237, 242, 246)")


@pytest.mark.parametrize("scripts", ["off", "never arrive"])
def test_the_headline_and_table_need_no_script(browser, demo, scripts):
    page = browser.new_context(base_url=demo.address, java_script_enabled=scripts != "off").new_page()
    page.route("**/plotly-*.js", lambda route: None)
    page.goto(REGION, wait_until="commit")
    expect(page.locator("#headline")).to_contain_text("an estimated")
    page.locator("#estimates-chart summary").click()
    expect(page.locator("#estimates-chart tbody tr").first).to_be_visible()
    page.context.close()


def test_the_supplied_embed_code_shows_its_credit_on_a_phone(page):
    page.goto(REGION)
    code = page.get_by_label("on your own site").input_value()
    page.set_viewport_size({"width": 320, "height": 800})
    page.goto("/method/")
    page.locator("main").evaluate("(main, code) => (main.innerHTML = code)", code)
    credit = page.frame_locator("iframe").locator("#credit")
    expect(credit).to_contain_text("not an official figure")
    assert credit.evaluate("credit => credit.getBoundingClientRect().bottom <= innerHeight")


def test_every_example_of_the_api_gives_rows(page):
    page.goto("/api/v1/docs")
    examples = re.findall(r"http://[^'\"]+", " ".join(page.locator("#examples code").all_text_contents()))
    links = page.get_by_role("link", name="as CSV").evaluate_all("links => links.map(link => link.href)")
    assert len(examples) == 4 and len(links) >= 12
    for address in (*examples, *links):
        reply = page.request.get(address)
        assert len(reply.text().splitlines() if ".csv" in address else reply.json()["forecasts"]) > 1, address


def test_the_api_keeps_to_its_schema(demo, tmp_path):
    (tmp_path / "schemathesis.toml").write_text(
        '[dictionaries.codes]\nvalues = ["south-england", "uk", "wales"]\n'
        '[parameters]\ncode = { dictionary = "codes", probability = 0.8 }\n'
    )
    # A schema cannot say that a period must not end before it starts, so such a 400 is not held against it.
    options = ["--checks=all", "--exclude-checks=positive_data_acceptance", "--max-examples=8", "--seed=1"]
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{demo.address}/api/v1/openapi.json"]
    done = subprocess.run(
        [*command, *options, "--phases=examples,coverage,fuzzing"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout
    assert "Tested: 48" in done.stdout
