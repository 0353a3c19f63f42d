"""An article's views from those of its titles. Arrays are by day, and 0 is a day that Wikimedia left out."""

import numpy as np

from surveillance.arrays import Floats, Ints

# Articles have dozens of redirects that are hardly used, and each would cost a request a day.
MIN_SHARE = 0.01
SHARE_DAYS = 30
# An article that usually has this many views is never without one, so a day that it lacks failed to load.
BUSY_VIEWS = 10
# Wikimedia loads some articles' last days late.
UNSETTLED_DAYS = 2


def matters(redirect: Ints, title: Ints) -> bool:
    """Whether a redirect has had a real share in any month, as a former title has."""
    months = np.arange(0, len(title), SHARE_DAYS)
    return bool((np.add.reduceat(redirect, months) > MIN_SHARE * np.add.reduceat(title, months)).any())


def added_up(title: Ints, redirects: list[Ints]) -> Floats:
    """A day that none of them has is zero where that is believable. What is in doubt is NaN."""
    if not title.any():
        return np.full(len(title), np.nan)
    views: Floats = np.sum([title, *redirects], axis=0).astype(float)
    viewed = views.nonzero()[0]
    usual = np.median(views[viewed])
    day = np.arange(len(views))
    before_it_existed = day < viewed[0]
    may_yet_come = (title == 0) & (day >= len(views) - UNSETTLED_DAYS)
    failed_to_load = (title == 0) & (usual >= BUSY_VIEWS) & (views < usual / 2)
    views[before_it_existed | may_yet_come | failed_to_load] = np.nan
    return views
