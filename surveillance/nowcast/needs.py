"""What a region still lacks before it can have an estimate."""

from surveillance.nowcast.evidence import Evidence

# Enough to learn from, and then to measure errors on.
NEEDED_WEEKS = 12


def what_is_lacking(evidence: Evidence) -> str:
    weeks = len(evidence.editions.known())
    if not weeks or (evidence.applied_to is not None and not evidence.signals):
        return f"It has no official rates to learn from. It needs {NEEDED_WEEKS} weeks of them."
    if weeks < NEEDED_WEEKS:
        return f"It needs {NEEDED_WEEKS} weeks of official rates. It has {weeks}."
    return ""
