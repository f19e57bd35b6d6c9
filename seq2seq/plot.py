"""Draws a training run's loss and accuracy."""

import io
from collections.abc import Sequence

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from seq2seq.training import EpochReport


def plot_epochs(reports: Sequence[EpochReport]) -> bytes:
    """Return a PNG image."""
    figure = Figure(figsize=(8, 3), layout="constrained")
    curves = {
        "training": {report.epoch: report.training for report in reports},
        "validation": {report.epoch: report.validation for report in reports if report.validation},
    }
    for column, title in enumerate(["Loss (nats per token)", "Token accuracy"]):
        axes = figure.add_subplot(1, 2, column + 1, title=title, xlabel="Epoch")
        for label, curve in curves.items():
            if curve:
                axes.plot(list(curve), [each[column] for each in curve.values()], "o-", label=label)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        axes.legend()
    image = io.BytesIO()
    figure.savefig(image, format="png")
    return image.getvalue()
