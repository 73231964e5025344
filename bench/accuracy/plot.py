"""The look that the manual's plots share."""

from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

OURS = {"color": "#0072b2", "linewidth": 2.2, "zorder": 3}
CLASSIC = {"color": "#d55e00", "linewidth": 1.6}
THIRD = {"color": "#009e73", "linewidth": 1.6}
GUIDE = {"color": "#666666", "linewidth": 1}


def panels(*labels: str) -> Any:
    """Axes side by side, against set size, one for each label."""
    figure = Figure(figsize=(9, 4), dpi=100, layout="constrained")
    (row,) = figure.subplots(1, len(labels), squeeze=False)
    for axes, label in zip(row, labels):
        axes.set(xscale="log", xlabel="distinct values", ylabel=label)
        axes.grid(color="#e5e5e5")
        axes.spines[["top", "right"]].set_visible(False)
    return row


def save(axes: Any, path: Path) -> None:
    axes.figure.savefig(path, metadata={"Software": None})
    print(f"Wrote {path}")
