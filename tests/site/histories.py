"""Random histories of what analysts do to a small made-up site, and what its public then sees."""

import random
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime, time, timedelta
from functools import partial

from django.contrib.auth.models import User

from surveillance.actions.posts.markers import add_markers, set_excluded
from surveillance.actions.refresh.corrections import retract
from surveillance.actions.reports.uploads import undo
from surveillance.models import Hold, Marker, Region, Report, Retraction, Run, Threshold
from tests import made_up

FIRST_DAY = 7 * 16 + 2
DAILY = made_up.illness(7 * 40)
# England and Wales learn from each other, and make up the third. The UK can only borrow their weights.
REGIONS = ("england", "wales", "england-wales", "uk")
TABLES = ("estimates", "forecasts", "rates", "trends", "markers", "scores")


def noon(day):
    return datetime.combine(made_up.MONDAY + timedelta(day), time(12), UTC)


@dataclass
class Step:
    name: str
    day: int
    do: Callable[[], object]
    undo: Callable[[], object] | None = None


@dataclass
class History:
    """Each method is one thing that can happen. `surviving` is what a new site would have to be given."""

    run: Callable
    clock: object
    seed: int
    day: int = FIRST_DAY
    surviving: list[Step] = field(default_factory=list)
    log: list[str] = field(default_factory=list)

    def __post_init__(self):
        self.random = random.Random(self.seed)
        self.user = User.objects.get_or_create(username="analyst")[0]
        self.clock.move_to(noon(self.day))

    def live(self, steps):
        self.upload_rates("england")
        self.upload_rates("wales")
        for _ in range(steps):
            self.run("refresh")
            events = [self.upload_rates, self.upload_table, self.import_posts, self.pass_days, self.undo] * 2
            events += [self.undo, self.add_marker, self.exclude_marker, self.hold, self.retract]
            self.random.choice(events)()
        self.run("refresh")

    def take(self, name, do):
        step = Step(name, self.day, do)
        self.log.append(name)
        self.surviving.append(step)
        do()
        return step

    def upload(self, name, *arguments):
        before = Report.objects.count()
        step = self.take(name, partial(self.run.load, *arguments))
        if Report.objects.count() == before:
            self.surviving.pop()  # It was stored already.
        else:
            step.undo = partial(undo, Report.objects.first(), user=self.user)

    def upload_rates(self, region=None):
        """Perhaps on a wrong scale, of only a few weeks, dated, or two weeks early."""
        weeks = self.day // 7 - self.random.randint(0, 2)
        first = 0 if region else self.random.choice([0, weeks - 3])
        region = region or self.random.choice(["england", "wales"])
        scale, early = self.random.choice([0.5, 1, 1.2, 10]), self.random.choice([0, 0, 14])
        start = made_up.MONDAY + timedelta(7 * first - early)
        text = made_up.rates_csv(scale * DAILY[7 * first : 7 * weeks], region, start)
        dated = self.random.choice([[], ["--published", noon(self.day).date()]])
        self.upload(
            f"rates of {region}, weeks {first} to {weeks} x {scale} {dated}", "import_reports", text, *dated
        )

    def upload_table(self):
        region, scale = self.random.choice(["england", "wales"]), self.random.choice([1, 2])
        first, last = self.random.choice([0, 0, 60]), self.day - self.random.choice([0, 20])
        text = made_up.signals_csv(scale * DAILY[first:last], made_up.MONDAY + timedelta(first))
        options = "--region", region, "--source", "web"
        self.upload(f"table of {region}, days {first} to {last} x {scale}", "import_signals", text, *options)

    def import_posts(self):
        """Each has a word of its own, to be found as a marker."""
        number, first = len(self.log), self.random.choice([0, 0, self.day - 10])
        word, place = (
            f"zebra{'abcdefghijklmnopqrstuvwxyz'[number % 26]}k",
            self.random.choice(["London", "Cardiff"]),
        )
        lines = [
            made_up.post(
                f"{number} {day} {n}",
                f"in bed with flu and {word} since {day}" if n < DAILY[day] / 20 else "tea and my gizmo",
                noon(day).isoformat(),
                place=place,
            )
            for day in range(first, self.day)
            for n in range(6)
        ]
        kind = self.random.choice([[], ["--filtered"]])
        step = self.take(
            f"posts of {place} from day {first} {kind}", partial(self.run.load, "import_posts", lines, *kind)
        )
        step.undo = partial(self.run, "undo_import", Run.objects.filter(kind="posts").first().pk)

    def add_marker(self):
        self.take("a marker", partial(add_markers, ["gizmo"], language="en"))

    def exclude_marker(self):
        def exclude(excluded):
            set_excluded(Marker.objects.filter(stem="flu").values_list("pk", flat=True), excluded=excluded)

        if not Marker.objects.filter(excluded=True).exists():
            self.take("an exclusion", partial(exclude, True)).undo = partial(exclude, False)

    def hold(self):
        region = Region.objects.get(code=self.random.choice(["england", "wales"]))
        if not Hold.objects.filter(region=region).exists():
            step = self.take(
                f"a hold on {region}", partial(Hold.objects.create, region=region, made_by=self.user)
            )
            step.undo = Hold.objects.filter(region=region).delete

    def retract(self):
        period = {"first_day": noon(self.day - 9).date(), "last_day": noon(self.day).date()}
        england = Region.objects.get(code="england")
        self.take("a retraction", lambda: retract(Retraction(region=england, made_by=self.user, **period)))

    def pass_days(self):
        self.day += self.random.choice([1, 3, 9, 20])
        self.log.append(f"day {self.day}")
        self.clock.move_to(noon(self.day))

    def undo(self):
        if undoable := [step for step in self.surviving if step.undo]:
            step = self.random.choice(undoable[-3:])
            self.log.append(f"undo of {step.name}")
            self.surviving.remove(step)
            step.undo()

    def give_to_new_site(self):
        for step in self.surviving:
            self.clock.move_to(noon(step.day))
            step.do()
        self.clock.move_to(noon(self.day))
        self.run("refresh")


def current_results(client, regions=REGIONS):
    """All that the public sees but the record, as single values by where they stand."""
    seen = {"regions": client.get("/api/v1/regions").json()}
    for code in regions:
        for name in TABLES:
            for model in ("default", "history", "paper") if name == "estimates" else [""]:
                query = {"model": model} if model else {}
                rows = client.get(f"/api/v1/regions/{code}/{name}", query).json()[name]
                seen[f"{code} {name} {model}"] = [row for row in rows if row.get("estimates") != "published"]
    thresholds = Threshold.objects.order_by("series__region__code", "season")
    seen["thresholds"] = list(thresholds.values("series__region__code", "season", "epidemic", "very_high"))
    seen["markers"] = list(Marker.objects.exclude(origin="built-in").values("stem", "origin"))
    return dict(flat(seen, ()))


def flat(value, path):
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from flat(item, (*path, key))
    else:
        yield path, value


def differences(one, other):
    def same(a, b):
        return abs(a - b) <= 1e-4 * abs(a) + 1e-7 if isinstance(a, float) and isinstance(b, float) else a == b

    pairs = {path: (one.get(path, "absent"), other.get(path, "absent")) for path in {**one, **other}}
    return [f"{path}: {a} against {b}" for path, (a, b) in pairs.items() if not same(a, b)]
