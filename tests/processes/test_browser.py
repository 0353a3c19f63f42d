import gzip
import json
from datetime import date

import numpy as np
from django.utils import timezone
from playwright.sync_api import expect

from surveillance.simulation.epidemic import REGIONS, Epidemic
from tests import made_up


def test_an_archive_is_uploaded_and_undone(analyst):
    page, content = analyst, made_up.post(1, "Grippe").encode()
    page.get_by_role("link", name="Upload posts").click()
    page.get_by_label("File").set_input_files(
        {"name": "a.jsonl.gz", "mimeType": "x/y", "buffer": gzip.compress(content)}
    )
    page.get_by_label("The posts are").select_option("filtered")
    page.get_by_label("Region").select_option("fr")
    page.get_by_role("button", name="Preview").click()
    page.get_by_role("button", name="Import").click()
    expect(page.locator("#status")).to_have_text("Stored", timeout=120_000)
    expect(page.locator("#counts")).to_contain_text("1 stored")
    page.get_by_label("I understand").check()
    page.get_by_role("button", name="Undo this import").click()
    expect(page.locator("#status")).to_have_text("Undone", timeout=120_000)


def test_posts_are_labelled_by_keyboard(analyst):
    page = analyst
    page.get_by_role("link", name="Label posts").click()
    for key, position in (("1", 2), ("4", 3), ("u", 2), ("5", 3)):
        expect(page.locator("#post")).not_to_be_empty()
        page.keyboard.press(key)
        expect(page.locator("#position")).to_contain_text(f"Post {position} of")
    page.goto("/admin/surveillance/postlabel/")
    expect(page.locator("#result_list tbody tr")).to_have_count(2)


def test_in_the_scare_awareness_jumps_but_infection_and_the_estimate_do_not(page):
    page.goto("/regions/england-wales/")
    expect(page.locator("#worry-chart .legend")).to_contain_text("Awareness")
    curves = {
        trace["name"]: trace
        for trace in json.loads(page.locator("#worry-chart script").text_content())["data"]
    }
    epidemic = Epidemic(timezone.localdate())
    weeks = np.array([date.fromisoformat(day).toordinal() for day in curves["Awareness"]["x"]])
    peak = int(epidemic.scare(weeks - 3).argmax())
    rise = {
        name: curve["y"][peak] / np.mean(curve["y"][peak - 6 : peak - 2]) for name, curve in curves.items()
    }
    assert rise["Awareness"] > 5
    assert rise["Infection"] < 1.5

    def errors_in_the_scare(region, model):
        for row in page.request.get(f"/api/v1/regions/{region}/estimates?model={model}").json()["estimates"]:
            days = date.fromisoformat(row["date"]).toordinal() - np.arange(7)
            if epidemic.scare(days).max() > 0.05:
                yield abs(row["estimate"] - epidemic.rate(region, days).mean())

    for region in REGIONS:
        default, paper = (list(errors_in_the_scare(region, model)) for model in ("default", "paper"))
        # In the calm weeks before, sampling noise alone puts it up to 4 off.
        assert np.mean(default) < 2
        assert max(default) < 5
        assert max(paper) > 10
