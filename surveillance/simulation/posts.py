"""Posts from the 49 urban centres, whose share of talk about illness follows the epidemic."""

from itertools import product

import numpy as np
import polars as pl

from surveillance.places.regions import data_rows
from surveillance.simulation import phrases
from surveillance.simulation.epidemic import Epidemic
from surveillance.weeks import SECONDS_A_DAY, UNIX_DAY_ZERO

POSTS_PER_DAY = 1000
LARGE_CENTRES = {"London": 8, "Birmingham": 3, "Manchester": 3, "Glasgow": 2, "Leeds": 2, "Liverpool": 2}
# Far above real life, so that a thousand posts a day carry the signal of the paper's 200,000.
ILL_SHARE_PER_RATE = 0.0016
OWN_SHARE = 0.7  # Of those. The rest are about someone else.
OTHERS_SHARE = 0.3
# Posts that only talk of flu: in calm times, for each post about illness, and at the height of the scare.
AWARE_SHARE = 0.012
AWARE_PER_ILL = 0.2
SCARE_SHARE = 0.2
KINDS = (phrases.OWN_ILLNESS, phrases.OTHERS_ILLNESS, phrases.AWARENESS, phrases.EVERYDAY)
SCATTER_DEGREES = 0.03
WAKING_SECONDS = (6 * 3600, 22 * 3600)


def simulated_posts(epidemic: Epidemic) -> bytes:
    """JSON Lines in the plain form."""
    random = np.random.default_rng(epidemic.seed)
    centres = data_rows("centres.csv")
    sizes = np.array([LARGE_CENTRES.get(centre["name"], 1) for centre in centres])
    day = np.repeat(np.arange(len(epidemic.post_days)), POSTS_PER_DAY)
    centre = random.choice(len(centres), len(day), p=sizes / sizes.sum())
    rates = np.array([epidemic.rate(row["region"], epidemic.post_days) for row in centres])
    ill = ILL_SHARE_PER_RATE * rates[centre, day]
    aware = AWARE_SHARE + AWARE_PER_ILL * ill + SCARE_SHARE * epidemic.scare(epidemic.post_days)[day]
    # A post's number in KINDS is how many of these bounds its draw passes.
    bounds = np.cumsum([OWN_SHARE * ill, OTHERS_SHARE * ill, aware], axis=0)
    kind = (random.random(len(day)) > bounds).sum(axis=0)
    texts = np.empty(len(day), object)
    for number, parts in enumerate(KINDS):
        options = [" ".join(choice) for choice in product(*(part.split("|") for part in parts))]
        texts[kind == number] = random.choice(np.array(options, object), np.count_nonzero(kind == number))
    points = np.array([(row["latitude"], row["longitude"]) for row in centres], float)[centre]
    points += random.uniform(-SCATTER_DEGREES, SCATTER_DEGREES, points.shape)
    midnights = (epidemic.post_days[day] - UNIX_DAY_ZERO) * SECONDS_A_DAY
    seconds = midnights + random.integers(*WAKING_SECONDS, size=len(day))
    posts = pl.DataFrame(
        {
            "id": np.arange(len(day)),
            "created_at": pl.from_epoch(pl.Series(seconds)).dt.to_string("%Y-%m-%dT%H:%M:%SZ"),
            "text": texts.tolist(),
            "lat": points[:, 0].round(4),
            "lon": points[:, 1].round(4),
        }
    )
    return posts.write_ndjson().encode()
