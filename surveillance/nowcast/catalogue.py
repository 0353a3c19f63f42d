"""The three models. The nightly refresh and the backtest both get them here."""

from collections.abc import Iterable

from surveillance.nowcast import paper
from surveillance.nowcast.ensemble import model as ensemble
from surveillance.nowcast.evidence import Evidence
from surveillance.nowcast.flu_score import Weights

# No model reads a signal from further back than this before the day that it estimates.
MEMORY_DAYS = max(paper.MEMORY_DAYS, ensemble.MEMORY_DAYS)


def make_model(
    name: str, evidence: Evidence, stored: Iterable[Weights] = ()
) -> paper.PaperModel | ensemble.EnsembleModel:
    if name == "paper":
        return paper.PaperModel(evidence, stored)
    return ensemble.EnsembleModel(evidence, use_signals=name == "default")
