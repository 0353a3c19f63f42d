"""The admin's front page, and what it tells an analyst."""

import os
from datetime import timedelta
from urllib.parse import unquote

import pytest
from django.contrib.auth.models import Group, User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError
from django.utils import timezone

from fludetector import desk
from surveillance.actions.classifiers.retraining import retrain
from surveillance.admin.records import JobAdmin
from surveillance.errors import Refusal
from surveillance.models import (
    Archive,
    Job,
    Marker,
    Post,
    PostLabel,
    Pulse,
    Region,
    Run,
    Series,
    Source,
    Threshold,
    TrainedClassifier,
)
from tests.made_up import LEEDS, post

ADMIN = "/admin/surveillance/"


def attention(client):
    return client.get("/admin/").text.partition('id="attention"')[2].partition("</section>")[0]


def preview_posts(analyst, text, **fields):
    form = {"file": SimpleUploadedFile("posts.jsonl", text.encode()), "kind": "sample", **fields}
    return analyst.post(ADMIN + "postimport/add/", form).url


def test_what_needs_attention_is_listed_until_it_is_dealt_with(run, analyst):
    Pulse.beat("tend")
    assert "Nothing is late" in attention(analyst)
    run.load("import_reports", "region,week_start,rate,unit\nwales,2020-01-06,1,per_100k")
    run.load("import_posts", [post(1, **LEEDS)])
    Job.objects.create(task="tidy", arguments="[]", due_at=timezone.now(), attempts=1, error="No disk.")
    preview_posts(analyst, post(2))
    listed = attention(analyst)
    for words in ("Wales has had no official rate", "No disk.", "not imported", "Flu posts in “en”"):
        assert words in listed
    PostLabel.objects.create(post=Post.objects.get(), labelled_by=User.objects.get())
    assert "Flu posts" not in attention(analyst)


def test_a_model_or_page_that_is_in_no_group_is_still_in_the_menu(admin_client, monkeypatch):
    monkeypatch.delitem(desk.MENU, "Check the site")
    monkeypatch.setattr(JobAdmin, "menu_pages", {"type-rates": "A page"}, raising=False)
    groups = {group["name"]: group["models"] for group in admin_client.get("/admin/").context["app_list"]}
    assert {"Jobs", "A page"} <= {model["name"] for model in groups["More"]}


def test_a_preview_counts_nothing_and_is_imported_once_however_often_it_is_confirmed(analyst, workers):
    with workers():
        page = preview_posts(analyst, post(1, **LEEDS))
    assert not Post.objects.exists()
    for _ in range(2):
        with workers():
            analyst.post(page, {"confirm": "1"})
    assert Run.objects.get(kind="posts").counts_text.startswith("1 stored, 0 duplicate")


def test_a_preview_says_where_each_post_would_count(analyst):
    posts = [post(1, **LEEDS), post(2, user_location="Austin, TX"), post(3, user_location="Paris")]
    page = analyst.get(preview_posts(analyst, "\n".join(posts)))
    assert [str(shown.location) for shown in page.context["sample"].posts] == ["Leeds", "Texas", "None"]
    assert "3 posts (1 unlocated)" in page.text


def test_posts_that_would_count_nowhere_cannot_be_imported_until_they_have_a_region(analyst):
    address = preview_posts(analyst, post(1, user_location="Paris"))
    page = analyst.get(address).text
    assert "None of these posts could be placed" in page
    assert 'name="confirm"' not in page
    page = analyst.post(address, {"reread": "1", "region": "fr"}, follow=True).text
    assert "Paris → France" in page
    assert 'name="confirm"' in page


def test_the_preview_of_a_file_without_posts_says_so(analyst):
    assert "No post was found" in analyst.get(preview_posts(analyst, "when,says\n2020-01-06,flu")).text


def test_a_form_sent_without_a_button_deletes_no_text(run, analyst, workers):
    run.load("import_posts", [post(1, "Zebra flu", **LEEDS)])
    with workers():
        analyst.post(f"{ADMIN}postimport/{Run.objects.get().pk}/change/")
    assert Post.objects.get().text == "Zebra flu"


def test_a_preview_that_is_cancelled_or_left_leaves_nothing(analyst):
    preview_posts(analyst, post(1), source="left")
    Run.objects.update(started_at=timezone.now() - timedelta(days=2))
    analyst.post(preview_posts(analyst, post(1)), {"cancel": "1"})
    assert not (Run.objects.exists() or Archive.objects.exists() or Source.objects.exists())


def test_importing_again_with_a_region_clears_the_error_that_asked_for_it(run, analyst):
    file = run.file([post(1)])
    with pytest.raises(CommandError, match="import them again"):
        run("import_posts", file)
    assert "import them again" in attention(analyst)
    run("import_posts", file, "--region", "fr")
    assert "import them again" not in attention(analyst)


def test_a_command_suggests_naming_columns_and_remembers_them(run):
    header = "when,says,lang"
    with pytest.raises(CommandError, match="--column text=HEADING"):
        run.load("import_posts", [header, "2020-01-06,grippe,fr"], "--region", "fr")
    named = "--column", "created_at=when", "--column", "text=says", "--where", "lang=fr"
    run.load("import_posts", [header, "2020-01-06,grippe,fr", "2020-01-06,flu,en"], "--region", "fr", *named)
    assert "1 left out" in run.said
    run.load("import_posts", [header, "2020-01-07,toux,fr", "2020-01-07,cough,en"], "--region", "fr")
    assert sorted(Post.objects.values_list("text", flat=True)) == ["grippe", "toux"]
    with pytest.raises(CommandError, match="--column"):  # Those rows were chosen for another region.
        run.load("import_posts", [header, "2020-01-08,toux,fr"], "--region", "ie")


@pytest.mark.parametrize(
    ("command", "content", "options"),
    [
        ("import_posts", post(1, **LEEDS), ()),
        ("import_reports", "region,week_start,rate,unit\nwales,2020-01-06,1,per_100k", ()),
        ("import_signals", "date,flu\n2020-01-06,1\n2020-01-07,1", ("--region", "wales", "--source", "web")),
        ("import_markers", "zebra", ()),
    ],
)
def test_a_file_name_need_not_be_utf_8(run, command, content, options):
    run(command, run.file(content, os.fsdecode(b"donn\xe9es")), *options)
    assert Run.objects.get().subject == "donn?es"


def test_the_two_georgias_can_be_told_apart(admin_client):
    assert "Georgia (us-ga)" in admin_client.get(ADMIN + "postimport/add/").text
    query = {"app_label": "surveillance", "model_name": "location", "field_name": "region", "term": "Georgia"}
    found = {result["text"] for result in admin_client.get("/admin/autocomplete/", query).json()["results"]}
    assert {"Georgia (ge)", "Georgia (us-ga)"} <= found


@pytest.mark.parametrize(("typed", "stored"), [("FR", "fr"), ("GB", "uk"), ("xx", None)])
def test_a_country_code_is_stored_as_it_will_be_matched(admin_client, typed, stored):
    form = {"code": "new", "name": "New", "country": typed, "population": 1, "language": "fr"}
    form |= {"time_zone": "Europe/Paris", "weeks": "iso", "season_week": 40}
    admin_client.post(ADMIN + "region/add/", form)
    assert Region.objects.filter(code="new").values_list("country", flat=True).first() == stored


@pytest.mark.parametrize("size", [10, 100_000])
def test_an_upload_after_the_sign_in_has_expired_leads_back_to_the_form(client, db, size):
    form = ADMIN + "report/add/"
    reply = client.post(form, {"file": SimpleUploadedFile("a.csv", b"x" * size)}, follow=True)
    assert "expired" in reply.text
    assert f"/admin/login/?next={form}" in unquote(reply.text)


def test_the_list_of_classifiers_says_that_the_shipped_one_is_in_use(analyst):
    assert "by the shipped classifier" in analyst.get(ADMIN + "trainedclassifier/").text


def test_joining_analysts_from_the_groups_side_gives_staff_status_too(db):
    user = User.objects.create_user("someone")
    user.groups.add(Group.objects.create(name="Others"))
    assert not User.objects.get().is_staff
    Group.objects.get(name="Analysts").user_set.add(user)
    assert User.objects.get().is_staff


def test_entered_thresholds_replace_computed_ones_and_must_rise(run, analyst):
    run.load("import_reports", "region,week_start,rate,unit\nwales,2020-01-06,1,per_100k")
    series = Series.objects.get()
    Threshold.objects.create(series=series, season=2019, epidemic=5, official=False, seasons_used=[2018])
    form = {"series": series.pk, "season": 2019, "epidemic": 10, "medium": 20, "high": 30}
    assert "must rise" in analyst.post(ADMIN + "threshold/add/", {**form, "very_high": 25}).text
    assert Threshold.objects.get().limits == (5,)
    analyst.post(ADMIN + "threshold/add/", {**form, "very_high": 40})
    entered = Threshold.objects.get()
    assert (entered.limits, entered.official, entered.seasons_used) == ((10, 20, 30, 40), True, [])
    analyst.post(f"{ADMIN}threshold/{entered.pk}/delete/", {"post": "yes"})
    assert not Threshold.objects.exists()


def test_markers_are_excluded_and_included_from_their_list(analyst):
    _, tea = (Marker.objects.create(stem=stem, language="cy") for stem in ("ffliw", "te"))
    for action, excluded in (("exclude_markers", [tea]), ("include_markers", [])):
        analyst.post(ADMIN + "marker/", {"action": action, "_selected_action": [tea.pk]})
        assert list(Marker.objects.filter(excluded=True)) == excluded


def test_a_classifier_changes_only_by_a_button_and_never_before_it_is_trained(analyst):
    candidate = TrainedClassifier.objects.create(language="en")
    page = f"{ADMIN}trainedclassifier/{candidate.pk}/change/"
    analyst.post(page)
    assert "not waiting to be adopted" in analyst.post(page, {"adopt": "1"}, follow=True).text
    assert TrainedClassifier.objects.get().status == "training"


def test_a_retraining_whose_labels_have_gone_fails_with_the_cause(db):
    with pytest.raises(Refusal):
        retrain(TrainedClassifier.objects.create(language="en"))
    failed = TrainedClassifier.objects.get()
    assert (failed.status, failed.error.partition(".")[0]) == ("failed", "There are no labels")
