"""Classifying, counting classes, and retraining, as commands and in the admin."""

import io
import json
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from surveillance.actions.classifiers import labelling
from surveillance.models import DailyCount, LabelFile, Post, PostLabel, TrainedClassifier
from tests import made_up
from tests.made_up import LEEDS, post

ILL, WORRIED = (
    "Stuck in bed with the flu and I feel dreadful",
    "I'm so scared of catching the flu, should I get the shot?",
)
SLANG = "got proper mardy wi this flu"


def label(text, infection):
    return json.dumps({"text": text, "related": True, "infection": infection, "self": None})


SLANG_LABELS = [label(f"{SLANG} {n}", False) for n in range(30)] + [
    label(f"{ILL} {n}", True) for n in range(30)
]


def classify(run, texts, *options):
    out = io.StringIO()
    call_command(
        "classify", str(run.file([json.dumps({"text": text}) for text in texts])), *options, stdout=out
    )
    return [json.loads(line) for line in out.getvalue().splitlines()]


def trend(run, name, region="uk", column="posts"):
    return {
        row["date"]: row[column] for row in run("export_trends", "--region", region) if row["trend"] == name
    }


def test_classify_answers_each_line_in_order(run):
    answers = classify(run, [ILL, "", WORRIED])
    assert [answer["label"] for answer in answers] == ["infection", "unrelated", "awareness"]
    assert set(answers[0]) == {"related", "infection", "self", "label"}


def test_trends_have_plain_counts_and_corrected_shares_and_skip_missing_days(run):
    texts = [ILL, "My daughter has the flu, poor thing", WORRIED, "Tea time"]
    lines = [post(n, text, **LEEDS) for n, text in enumerate(texts)]
    run.load("import_posts", [*lines, post(9, "Tea", "2020-01-08T12:00:00Z", **LEEDS)])
    plain = {"keywords": "3", "all flu": "3", "infection": "2", "infection by self": "1", "awareness": "1"}
    for name, posts in plain.items():
        assert trend(run, name) == {"2020-01-06": posts, "2020-01-08": "0"}
    assert trend(run, "keywords", column="share") == {"2020-01-06": "0.75", "2020-01-08": "0"}
    # Each verdict stands for 1.17 infections, as some are missed, and other talk for 0.11 false alarms.
    assert float(trend(run, "infection", column="share")["2020-01-06"]) == pytest.approx(2.22 / 4, abs=0.01)


def test_a_day_without_text_is_corrected_for_the_classifier_that_counted_it(run):
    run.load("import_posts", [post(n, text, **LEEDS) for n, text in enumerate([ILL, *[WORRIED] * 3])])
    half_missed = {"infection": [[0, 10, 0, 0], [0, 5, 0, 5]]}
    TrainedClassifier.objects.create(
        language="en", status="discarded", version="old", error_rates=half_missed
    )
    DailyCount.objects.update(classifier="old", with_text=0)
    assert trend(run, "infection", column="share") == {"2020-01-06": "0.5"}
    TrainedClassifier.objects.update(error_rates=None)
    assert trend(run, "infection", column="share") == {"2020-01-06": "0.25"}


@pytest.mark.parametrize(
    ("region", "text"), [("fr", "Je suis au lit avec la grippe"), ("de", "Ich liege mit Grippe im Bett")]
)
def test_french_and_german_posts_have_curves_from_the_start(run, region, text):
    run.load("import_posts", [post(1, text), post(2, ILL)], "--region", region)
    assert trend(run, "infection", region) == {"2020-01-06": "1"}


def test_spanish_posts_are_never_judged_by_the_english_model(run):
    run.load("import_posts", [post(1, ILL)], "--region", "es")
    assert run("export_trends", "--region", "es") == []
    with pytest.raises(CommandError, match="no classifier for 'es'"):
        classify(run, [ILL], "--language", "es")


def spanish_labels(copies, stage):
    texts = {"en cama con gripe": True, "vacuna contra la gripe": False}
    unknown = dict.fromkeys(("related", "infection", "self"))
    return [
        json.dumps({"text": f"{text} {n}", **unknown, stage: answer})
        for n in range(copies)
        for text, answer in texts.items()
    ]


@pytest.mark.parametrize(
    ("copies", "stage", "curves", "verdict"),
    [
        (10, "infection", {"keywords", "infection"}, "infection"),
        (1, "infection", {"keywords"}, "related"),
        (10, "related", {"keywords"}, "related"),
    ],
)
def test_only_a_stage_with_enough_labels_gives_a_curve(
    run, admin_client, workers, copies, stage, curves, verdict
):
    run.load("import_posts", [post(1, "Estoy en cama con gripe"), post(2, "Un café")], "--region", "es")
    file = SimpleUploadedFile("labels.jsonl", "\n".join(spanish_labels(copies, stage)).encode())
    form = admin_client.post(
        "/admin/surveillance/labelfile/add/", {"file": file, "language": "ES"}, follow=True
    )
    assert form.context["form"]["language"].value() == "es"
    with workers():
        address = admin_client.post("/admin/surveillance/trainedclassifier/add/", {"language": "es"}).url
    lacking = "infection by self" if "infection" in curves else "infection, or of infection by self"
    assert f"gives no curve of {lacking}, or of awareness." in admin_client.get(address).text
    with workers():
        admin_client.post(address, {"adopt": "1"})
    assert {row["trend"] for row in run("export_trends", "--region", "es")} == curves
    (answer,) = classify(run, ["en cama con gripe"], "--language", "es")
    assert (answer["label"], answer["self"]) == (verdict, None)


def test_posts_wait_to_be_labelled_behind_any_number_of_others(run, admin_client, monkeypatch):
    monkeypatch.setattr(labelling, "READ_AT_ONCE", 2)
    run.load("import_posts", [post(0, "La grippe, encore")], "--region", "fr")
    Post.objects.update(id=-(10**6))
    run.load("import_posts", [post(n, f"Un café {n}") for n in range(1, 6)], "--region", "fr")
    page = admin_client.get("/admin/surveillance/postlabel/add/?language=fr")
    assert [text for _, text in page.context["queue"]] == ["La grippe, encore"]
    assert "trainedclassifier/add/?language=fr" in page.text


def test_trends_are_compared_with_the_rate_by_season(run):
    daily = made_up.illness(7 * 48)
    lines = [
        post(
            f"{day} {n}",
            ILL if n < rate / 8 else "Tea",
            f"{made_up.MONDAY + timedelta(day)}T12:00:00Z",
            **LEEDS,
        )
        for day, rate in enumerate(daily)
        for n in range(15)
    ]
    run.load("import_posts", lines)
    run.load("import_reports", made_up.rates_csv(daily))
    run.load("import_signals", made_up.signals_csv(daily), "--region", "england", "--source", "search")
    rows = run("compare_trends", "--region", "england")
    infection = {row["season"]: row for row in rows if row["trend"] == "infection"}
    assert {season: row["weeks"] for season, row in infection.items()} == {
        "2014": "38",
        "2015": "10",
        "all": "48",
    }
    assert min(float(infection["all"]["correlation"]), float(infection["all"]["stability"])) > 0.95
    assert {"keywords", "mean of its terms"} <= {row["trend"] for row in rows}


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (
            [label(ILL, True), json.dumps({"text": "a", "related": True, "self": None})],
            "Line 2 has no 'infection'",
        ),
        ([label(ILL, True), label(WORRIED, True)], "single class"),
        ([label(ILL, "yes")], "true, false or null"),
        (["{"], "Line 1 is not valid JSON"),
        ([f"[{label(ILL, True)}]"], "Line 1 is not a JSON object"),
    ],
)
def test_a_bad_label_file_is_refused_and_the_model_stays(run, lines, cause):
    with pytest.raises(CommandError, match=cause):
        run.load("train_classifier", lines)
    assert not LabelFile.objects.exists()
    assert not TrainedClassifier.objects.exists()


def test_a_few_wrong_labels_cannot_wreck_the_model(run):
    run.load(
        "train_classifier",
        [
            label(f"{text} {n}", ill)
            for n in range(3)
            for text, ill in (("I have the flu", False), ("flu shot today", True))
        ],
    )
    assert [answer["label"] for answer in classify(run, [ILL, WORRIED])] == ["infection", "awareness"]


def test_retraining_in_the_admin_waits_for_adoption_and_then_recounts(run, admin_client, workers):
    run.load("import_posts", [post(day, SLANG, f"2020-01-0{day}T12:00:00Z", **LEEDS) for day in (1, 2)])
    DailyCount.objects.filter(day="2020-01-01").update(with_text=0)
    before = trend(run, "infection")
    assert before == {"2020-01-01": "1", "2020-01-02": "1"}

    def send(address, data):
        with workers():
            return admin_client.post(f"/admin/surveillance/{address}", data)

    send(
        "labelfile/add/",
        {"file": SimpleUploadedFile("labels.jsonl", "\n".join(SLANG_LABELS).encode()), "language": "en"},
    )
    send("trainedclassifier/add/", {"language": "en"})
    candidate = TrainedClassifier.objects.get(status="candidate")
    address = f"trainedclassifier/{candidate.pk}/change/"
    assert (
        '<th scope="col">Old</th> <th scope="col">New</th>'
        in admin_client.get(f"/admin/surveillance/{address}").text
    )
    assert trend(run, "infection") == before
    send(address, {"adopt": "1"})
    assert trend(run, "awareness") == {"2020-01-01": "0", "2020-01-02": "1"}  # The first has no texts.
    send(address, {"discard": "1"})
    assert trend(run, "infection") == before


def test_the_least_certain_post_comes_first_and_its_label_goes_with_it(run, admin_client):
    run.load("import_posts", [post(n, text, **LEEDS) for n, text in enumerate([ILL, "flu?", "Tea", WORRIED])])
    address = "/admin/surveillance/postlabel/add/"
    queue = admin_client.get(address).context["queue"]
    assert (len(queue), queue[0][1]) == (3, "flu?")
    admin_client.post(address, {"post": queue[0][0], "meaning": "others-infection"})
    assert PostLabel.objects.values_list("related", "infection", "about_self").get() == (True, True, False)
    assert admin_client.get(address).context["queue"] == queue[1:]
    Post.objects.all().delete()
    assert not PostLabel.objects.exists()


def test_the_papers_evaluation_gives_a_table_and_curves(run, tmp_path):
    labels = run.file(SLANG_LABELS)
    rows = run("evaluate_classifier", labels, labels, "--curves", tmp_path / "curves.html")
    assert len(rows) == 3 + 13
    assert {row["features"]: row["infection"] for row in rows}["the paper's features"] == "1"
    assert "Precision" in (tmp_path / "curves.html").read_text("utf-8")
