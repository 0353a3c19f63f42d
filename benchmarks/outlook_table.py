"""The season outlook's scores in docs/accuracy.md, over all the series of the site in FLUDETECTOR_HOME.

    python -m benchmarks.outlook_table

Refresh the site first, as the chance of reaching a level is scored by its thresholds.
"""

import os
from collections import defaultdict
from statistics import geometric_mean

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "fludetector.settings")
django.setup()

from surveillance.models import Series, StoredFit  # noqa: E402
from surveillance.nowcast.season_outlook.outlook import SeasonOutlook  # noqa: E402
from surveillance.queries.evidence import load_evidence  # noqa: E402
from surveillance.queries.pool import load_pool  # noqa: E402
from surveillance.queries.reference_rates import reference_rates  # noqa: E402

by_part = defaultdict(list)
for series in Series.objects.modelled().reported():
    evidence = load_evidence(series, reference_rates(series), load_pool(StoredFit.objects)).as_it_stood()
    limits = {thresholds.season: thresholds.limits for thresholds in series.thresholds.all()}
    outlook = SeasonOutlook(evidence, series.region.seasons, series.region.excluded_years, limits)
    for part, score in outlook.scores().items():
        if score["usual_score"]:
            by_part[part].append(score)

print("| Part | Series | Seasons | Score over that of earlier seasons alone | Shown in |")
for part, scores in by_part.items():
    ratio = geometric_mean(score["score"] / score["usual_score"] for score in scores)
    seasons, shown = (sum(score[name] for score in scores) for name in ("seasons", "proven"))
    print(f"| {part} | {len(scores)} | {seasons} | {ratio:.2f} | {shown} |")
