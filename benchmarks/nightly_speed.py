"""The time of one night's refresh, by the years stored. The data is simulated: 100 daily terms.

python -m benchmarks.nightly_speed
"""

from datetime import date, timedelta

import numpy as np

from benchmarks.throwaway import new_site, timed

TERMS = 100
LAST_SUNDAY = date(2024, 1, 7)

with new_site():
    from surveillance.actions.refresh import refresh_region
    from surveillance.actions.uploads import import_file
    from surveillance.models import Region
    from surveillance.readers.reports.entries import Options

    random = np.random.default_rng(0)
    # One region on each continent, so that none learns from another.
    for code, years in (("jp", 3), ("fr", 10), ("ca", 20)):
        days = [LAST_SUNDAY - timedelta(n) for n in range(364 * years - 1, -2, -1)]
        illness = 10 + 60 * np.cos(np.arange(len(days)) * np.pi / 365) ** 8
        counts = random.poisson(20 + np.outer(illness, random.uniform(0, 3, TERMS)))
        header = ",".join(["date", *(f"term {n}" for n in range(TERMS))])
        rows = [",".join(map(str, [day, *row])) for day, row in zip(days, counts, strict=True)]
        rates = [
            f"{code},{days[n]},{illness[n : n + 7].mean():.2f},per_100k" for n in range(0, len(days) - 1, 7)
        ]
        import_file(
            name="rates",
            content="\n".join(["region,week_start,rate,unit", *rates]).encode(),
            options=Options(),
        )
        for name, lines in (("backfill", rows[:-1]), ("night", rows[-1:])):
            import_file(
                name=name,
                content="\n".join([header, *lines]).encode(),
                options=Options(code),
                source_name="web",
            )
            with timed(f"{years} years, {name}"):
                refresh_region(Region.objects.get(code=code))
