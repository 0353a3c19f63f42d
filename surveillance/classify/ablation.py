"""The paper's experiment: its features against n-grams alone, and without each group in turn."""

from collections.abc import Iterator

import plotly.graph_objects as go
from plotly.subplots import make_subplots
from scipy.special import expit

from surveillance.arrays import Floats
from surveillance.classify.english import PAPER_GROUPS, paper_features, parse
from surveillance.classify.learning import train
from surveillance.classify.measures import TASKS, precision_and_recall, tasks
from surveillance.classify.model import shipped
from surveillance.classify.tokens import tokenise
from surveillance.readers.labels import Labelled

COLOURS = ("#0072b2", "#e69f00", "#009e73")
COMPARED = {"the paper's features": list(PAPER_GROUPS), "n-grams only": ["n-grams"]}


def experiments(training: Labelled, test: Labelled) -> Iterator[tuple[str, Floats]]:
    """Each set of features by name, with its probabilities for the test posts."""
    tagger = shipped().tagger
    assert tagger
    learned_from, tested_on = (parse(tokenise(posts.texts), tagger) for posts in (training, test))
    ablated = {
        f"without {left_out}": [name for name in PAPER_GROUPS if name != left_out]
        for left_out in PAPER_GROUPS
    }
    for name, groups in (COMPARED | ablated).items():
        weights, intercepts = train(paper_features(learned_from, groups), training.labels)
        yield name, expit(paper_features(tested_on, groups) @ weights + intercepts)


def curves_page(labels: Floats, models: dict[str, Floats]) -> str:
    """Precision-recall curves of the three stages, as a page that needs no network."""
    figure = make_subplots(
        3, 1, subplot_titles=TASKS[:3], shared_xaxes=True, x_title="Recall", y_title="Precision"
    )
    for (name, probabilities), colour in zip(models.items(), COLOURS, strict=False):
        for n, (task, pair) in enumerate(tasks(labels, probabilities).items()):
            if task in TASKS[:3]:
                precision, recall = precision_and_recall(*pair)
                curve = go.Scatter(
                    x=recall, y=precision, name=name, legendgroup=name, showlegend=n == 0, line_color=colour
                )
                figure.add_trace(curve, 1 + TASKS.index(task), 1)
    return str(figure.update_layout(template="simple_white", height=1000, legend_orientation="h").to_html())
