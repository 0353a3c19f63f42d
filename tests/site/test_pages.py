from datetime import date

import pytest
from django.contrib import admin
from django.contrib.auth.models import Permission, User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError

from surveillance.models import Estimate, Marker, Report, Site
from tests import made_up

DAILY = made_up.illness(7 * 20)
UPLOAD = "/admin/surveillance/report/add/"


@pytest.fixture
def england(run):
    run.load("import_reports", made_up.rates_csv(DAILY))
    run.load("import_signals", made_up.signals_csv(DAILY), "--region", "england", "--source", "<b>web</b>")
    run("refresh")


def test_the_home_page_lists_only_regions_with_data(client, england):
    response = client.get("/")
    assert "/regions/england/" in response.text
    assert "/regions/wales/" not in response.text
    assert not response.cookies


def test_old_results_are_not_shown_as_current_and_names_stay_text(client, england):
    page = client.get("/regions/england/").text
    assert "is not current" in page
    assert "<b>web" not in page


def test_every_page_and_download_of_a_simulated_site_says_so(run, admin_client, england):
    estimates = "/api/v1/regions/england/estimates"
    addresses = [
        "/",
        "/regions/england/",
        "/missing",
        "/admin/",
        UPLOAD,
        "/api/v1/regions",
        estimates,
        f"{estimates}.csv",
    ]
    assert not any("simulated data" in admin_client.get(address).text for address in addresses)
    Site.objects.update(simulated=True)
    assert all("simulated data" in admin_client.get(address).text for address in addresses)
    assert run("export_rates")[0]["note"] == "simulated data"


def test_simulated_data_cannot_enter_a_site_in_use(run, england):
    with pytest.raises(CommandError, match="in use"):
        run("simulate")


def test_every_admin_list_and_row_opens(admin_client, england):
    index = admin_client.get("/admin/")
    for app in index.context["app_list"]:
        for entry in app["models"]:
            assert admin_client.get(entry["admin_url"]).status_code == 200
            if "model" not in entry:  # A page that lists no table.
                continue
            if row := admin.site.get_model_admin(entry["model"]).get_queryset(index.wsgi_request).first():
                assert admin_client.get(f"{entry['admin_url']}{row.pk}/change/").status_code == 200


def test_the_admin_lists_one_regions_rates_by_week(run, admin_client):
    daily = made_up.illness(7 * 3)
    run.load("import_reports", made_up.rates_csv(daily, "fr", first=date(2020, 1, 6)))
    run.load("import_reports", made_up.rates_csv(daily, "fr"))
    run.load("import_reports", made_up.rates_csv(daily, "be"))
    everything = admin_client.get("/admin/surveillance/officialrate/").context["cl"]
    assert everything.result_list[0].series.region.code == "be"
    choices = {name: pk for pk, name in everything.filter_specs[-1].lookup_choices}
    assert list(choices) == ["Belgium", "France"]
    query = {"series__region__id__exact": choices["France"]}
    french = admin_client.get("/admin/surveillance/officialrate/", query).context["cl"].result_list
    assert [rate.week_start.year for rate in french] == [2020] * 3 + [2015] * 3


def test_a_refused_upload_shows_the_cause(admin_client):
    response = admin_client.post(UPLOAD, {"file": SimpleUploadedFile("a.pdf", b"%PDF-1.7")})
    assert "This is a PDF" in response.text
    assert not Report.objects.exists()


def test_uploading_takes_the_right_to_add_reports(client, db):
    user = User.objects.create_user("analyst", is_staff=True)
    client.force_login(user)
    assert client.get(UPLOAD).status_code == 403
    user.user_permissions.add(Permission.objects.get(codename="add_report"))
    assert client.get(UPLOAD).status_code == 200


def test_a_marker_needs_the_language_of_a_region_in_any_letter_case(run, admin_client, workers):
    run.load("import_posts", [made_up.post(1, "J'ai mal à la gorge")], "--region", "fr")
    address = "/admin/surveillance/marker/add/"
    assert "No region has the language" in admin_client.post(address, {"stem": "flu", "language": "xx"}).text
    with workers():
        admin_client.post(address, {"stem": "mal à la gorge", "language": "FR"})
    assert set(Marker.objects.values_list("language", flat=True)) <= {"en", "fr"}
    assert run("export_counts", "--region", "fr")[0]['"mal à la gorg"'] == "1"


def test_a_phrase_added_in_the_admin_is_counted_in_stored_posts(run, admin_client, workers):
    run.load("import_posts", [made_up.post(1, "Such a sore throat", **made_up.LEEDS)])
    form = {"stem": "Sore throats", "language": "en"}
    with workers():
        admin_client.post("/admin/surveillance/marker/add/", form)
    assert run("export_counts", "--region", "uk")[0]["sore throat"] == "1"
    assert "already a marker" in admin_client.post("/admin/surveillance/marker/add/", form).text
    assert ">sore throat<" in admin_client.get("/admin/surveillance/marker/?q=Sore+throats").text
    marker = Marker.objects.get(stem="sore throat")
    admin_client.post(f"/admin/surveillance/marker/{marker.pk}/change/", {"excluded": "on"})
    assert "sore throat" not in run("export_counts", "--region", "uk")[0]
    assert not Estimate.objects.exists()
