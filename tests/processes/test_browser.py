from datetime import timedelta

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from surveillance.weeks import WeekSystem
from tests import made_up
from tests.processes.running import wait_for


@pytest.mark.parametrize("width", [360, 1280])
def test_a_visitor_finds_bounds_shading_error_and_locations(page, width):
    page.set_viewport_size({"width": width, "height": 800})
    page.goto("/")
    page.get_by_role("link", name="South England").click()
    expect(page.locator("header")).to_contain_text("simulated data")
    for name in ("95% bounds", "Estimate", "Official rate", "First training period"):
        expect(page.locator("#chart .legend")).to_contain_text(name)
    assert page.locator("#chart .scatterlayer .js-fill").first.bounding_box()["height"] > 20
    shades = page.locator("#chart .shapelayer path").evaluate_all(
        "paths => paths.map(path => path.style.fill)"
    )
    assert len(set(shades)) == len(shades) >= 2
    expect(page.locator("#accuracy")).to_contain_text("MAE")
    expect(page.locator("#locations")).to_contain_text("London")
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert not page.context.cookies()


def test_an_uploaded_report_refits_its_region(analyst):
    page = analyst
    page.goto("/regions/scotland/")
    expect(page.locator("#lacks")).to_contain_text("no official rates")
    first = WeekSystem.ISO.start_of(timezone.localdate()) - timedelta(weeks=21)
    report = made_up.rates_csv(made_up.illness(7 * 20), "scotland", first)
    page.goto("/admin/surveillance/report/add/")
    page.get_by_label("File").set_input_files(
        {"name": "scotland.csv", "mimeType": "text/csv", "buffer": report.encode()}
    )
    page.get_by_role("button", name="Upload").click()
    expect(page.locator(".messagelist")).to_contain_text("20 new rates")
    wait_for(lambda: page.request.get("/api/v1/regions/scotland/estimates").json()["estimates"], 90)
    page.goto("/regions/scotland/")
    expect(page.locator("#accuracy")).to_contain_text("MAE")
