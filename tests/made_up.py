"""Made-up series and files. They check behaviour, and say nothing about accuracy."""

import json
from datetime import date, timedelta

import numpy as np

from surveillance.nowcast.evidence import Evidence
from surveillance.nowcast.rates import Editions
from surveillance.nowcast.signals import Signal

MONDAY = date(2015, 1, 5)
LONDON, LEEDS = {"lat": 51.51, "lon": -0.13}, {"lat": 53.8, "lon": -1.55}


def illness(days, seed=0):
    """A daily rate with a wave in most winters, and drifts that history cannot foresee."""
    random, day = np.random.default_rng(seed), np.arange(days)
    peaks = np.arange(40, days + 365, 365) + random.uniform(-35, 35, len(range(40, days + 365, 365)))
    waves = sum(random.uniform(30, 90) * np.exp(-(((day - peak) / 32) ** 2)) for peak in peaks)
    drift = np.convolve(random.normal(0, 0.045, days + 29), np.hanning(30), "valid")
    return (10 + waves) * np.exp(drift)


def editions(daily, first=MONDAY):
    weekly = daily[: len(daily) // 7 * 7].reshape(-1, 7).mean(1)
    return Editions(first.toordinal() + 6 + 7 * np.arange(len(weekly)), weekly, np.full(len(weekly), np.nan))


def signal(daily, name="web", seed=1, first=MONDAY):
    """Three terms that follow the illness, and five that do not."""
    random = np.random.default_rng(seed)
    means = np.c_[np.outer(daily, [8, 5, 3]) + 20, np.full((len(daily), 5), 100)]
    terms = ("flu", "fever", "cough", "tea", "rain", "bus", "music", "cake")
    return Signal(name, terms, first.toordinal() + np.arange(len(daily)), random.poisson(means).astype(float))


def evidence(weeks, seed=0):
    daily = illness(7 * weeks, seed)
    return Evidence(editions(daily), (signal(daily, seed=seed + 1),))


def rates_csv(daily, region="england", first=MONDAY):
    rows = (
        f"{region},{first + timedelta(weeks=n)},{rate:.3f},per_100k"
        for n, rate in enumerate(editions(daily).values)
    )
    return "\n".join(["region,week_start,rate,unit", *rows])


def signals_csv(daily, first=MONDAY):
    table = signal(daily, first=first)
    rows = (
        ",".join([str(date.fromordinal(day)), *map(str, row)])
        for day, row in zip(table.days, table.counts, strict=True)
    )
    return "\n".join([",".join(["date", *table.terms]), *rows])


def post(number, text="I have the flu", at="2020-01-06T12:00:00Z", **fields):
    return json.dumps({"id": str(number), "created_at": at, "text": text, **fields})
