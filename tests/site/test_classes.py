"""Classifying, counting classes, and retraining, as commands and in the admin."""

import io
import json
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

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


def trend(run, name, region="uk"):
    return {
        row["date"]: row["share"] for row in run("export_trends", "--region", region) if row["trend"] == name
    }


def test_classify_answers_each_line_in_order(run):
    answers = classify(run, [ILL, "", WORRIED])
    assert [answer["label"] for answer in answers] == ["infection", "unrelated", "awareness"]
    assert set(answers[0]) == {"related", "infection", "self", "label"}


def test_trends_are_shares_of_the_total_and_skip_missing_days(run):
    texts = [ILL, "My daughter has the flu, poor thing", WORRIED, "Tea time"]
    run.load(
        "import_posts",
        [
            *(post(n, text, **LEEDS) for n, text in enumerate(texts)),
            post(9, "Tea", "2020-01-08T12:00:00Z", **LEEDS),
        ],
    )
    for name, share in {
        "keywords": "0.75",
        "all flu": "0.75",
        "infection": "0.5",
        "infection by self": "0.25",
        "awareness": "0.25",
    }.items():
        assert trend(run, name) == {"2020-01-06": share, "2020-01-08": "0"}


def test_french_posts_are_never_judged_by_the_english_model(run):
    run.load("import_posts", [post(1, ILL)], "--region", "fr")
    assert run("export_trends", "--region", "fr") == []
    with pytest.raises(CommandError, match="no classifier for 'fr'"):
        classify(run, [ILL], "--language", "fr")


def test_a_label_file_starts_a_new_language(run):
    run.load("import_posts", [post(1, "Cloué au lit avec la grippe"), post(2, "Un café")], "--region", "fr")
    labels = [
        label(f"{text} {n}", ill)
        for n in range(10)
        for text, ill in (("au lit avec la grippe", True), ("vaccin contre la grippe", False))
    ]
    run.load("train_classifier", labels, "--language", "fr")
    assert trend(run, "infection", "fr") == {"2020-01-06": "0.5"}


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
        '<th scope="col">Old</th><th scope="col">New</th>'
        in admin_client.get(f"/admin/surveillance/{address}").text
    )
    assert trend(run, "infection") == before
    send(address, {"adopt": "1"})
    assert trend(run, "awareness") == {"2020-01-02": "1"}  # The day without texts is missing, not changed.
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
