"""What a region still lacks before it can have an estimate."""

from surveillance.nowcast.bounds import MIN_ERRORS
from surveillance.nowcast.evidence import Evidence
from surveillance.nowcast.training import MIN_WEEKS

# Enough to learn from, and then to measure errors on.
NEEDED_WEEKS = MIN_WEEKS + MIN_ERRORS


def what_is_lacking(evidence: Evidence) -> str:
    rates = evidence.editions.known()
    if not len(rates):
        return f"It has no official rates to learn from. It needs {NEEDED_WEEKS} weeks of them."
    if not evidence.signals:
        return "It has official rates, but no posts or count tables to estimate from."
    paired = max(int(signal.covers(rates.ends).sum()) for signal in evidence.signals)
    if paired < NEEDED_WEEKS:
        return (
            f"It needs {NEEDED_WEEKS} weeks that have both an official rate and web signals. It has {paired}."
        )
    return ""
