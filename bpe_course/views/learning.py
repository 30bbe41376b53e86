"""Pictures of a network that learns: the slope of its loss, its progress, and its embeddings."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate, cycle, pairwise
from math import hypot
from typing import TYPE_CHECKING

from .chart import COLOURS, DASHES, MARKS, Axis, Chart, Label, Line, Pane, Point, linear_axis
from .markup import Html, table, tag
from .plots import Plot, heights
from .tiles import tile, tiles

if TYPE_CHECKING:
    from bpe_core import Tokenizer

    from ..topics.models.counting import Array
    from ..topics.models.sums import SumsRun
    from ..topics.models.text_training import TextRun

SAMPLED_STEPS = 0, 50, 500


def downhill(loss_at: Callable[[float], float], path: Sequence[float]) -> Plot:
    """Plot the loss against one parameter, with the slope where `path` starts and an arrow for each step."""
    start, reach = path[0], max(abs(x - path[0]) for x in path) or 1
    xs = [start + reach * n / 20 for n in range(-8, 70)]
    slope = (loss_at(start + 1e-4) - loss_at(start)) / 1e-4
    tangent = [(start + side, loss_at(start) + slope * side) for side in (-0.3 * reach, 0.4 * reach)]
    points = [(x, loss_at(x)) for x in path]
    drawn = [
        Line([(x, loss_at(x)) for x in xs], "blue"),
        Line(tangent, "orange", f"the slope at the start: {slope:.1f}", "--"),
        # A very short step has no room for an arrow.
        *(_hop(here, there) for here, there in pairwise(points) if abs(there[0] - here[0]) > reach / 12),
        Line(points, "gold", "the steps", dashes="", mark="o"),
    ]
    pane = Pane(linear_axis("the parameter", xs), linear_axis("loss, in bits", heights(drawn)), drawn)
    ends = f"from {points[0][1]:.2f} to {points[-1][1]:.2f} bits"
    finding = f"Plot of the loss against one parameter. {len(path) - 1} steps take the loss {ends}."
    return Plot(Chart([pane]), finding)


def _hop(here: Point, there: Point) -> Line:
    """Make an arrow that curves over from one point, and stops just short of the next."""
    (x, y), across, up = here, there[0] - here[0], there[1] - here[1]
    shares = [n / 20 for n in range(20)]
    points = [
        (x + across * share, y + up * share + abs(across) * 1.6 * share * (1 - share)) for share in shares
    ]
    return Line(points, "ink", width=1.2, arrow=True)


def arrows(names: Sequence[str], vectors: Sequence[Sequence[float]]) -> Plot:
    """Draw vectors of two numbers as arrows from one point."""
    reach = 1.5 * max(abs(number) for vector in vectors for number in vector) or 1
    parts: list[Line | Label] = []
    for name, (x, y), colour in zip(names, vectors, cycle(COLOURS)):
        beyond = 1 + reach / 6 / (hypot(x, y) or 1)
        parts += [Line([(0, 0), (x, y)], colour, arrow=True), Label(name, (beyond * x, beyond * y), colour)]
    axis = linear_axis("", [0.0], -reach, reach)
    ends = "; ".join(f"{name} points to ({x:g}, {y:g})" for name, (x, y) in zip(names, vectors))
    return Plot(Chart([Pane(axis, axis, parts, square=True)]), f"Vectors as arrows: {ends}.")


def nearest_tokens(tok: Tokenizer, tables: Mapping[str, Array], texts: Sequence[str], most: int = 4) -> Html:
    """Show the tokens with the most similar embeddings, in each named table, to the last token of each text."""
    from ..topics.models.similarity import nearest

    def near(embeddings: Array, token_id: int) -> Html:
        return tiles([tok.token_of(i) for i in nearest(embeddings, token_id, most)])

    ids = [tok.encode(text)[-1] for text in texts]
    rows = [[tile(tok.token_of(i)), *(near(embeddings, i) for embeddings in tables.values())] for i in ids]
    return table(["token", *(f"nearest {name}" for name in tables)], rows)


def embedding_map(tables: Mapping[str, Array], groups: Mapping[str, Sequence[int]]) -> Plot:
    """Draw a flat map of each named table. Each group of IDs has its own mark, but no say in the layout."""
    from ..topics.models.similarity import average_similarity, flattened

    ids, ends = [i for group in groups.values() for i in group], list(accumulate(map(len, groups.values())))
    panes, findings = [], []
    for title, embeddings in tables.items():
        places = flattened(embeddings[ids])
        places = places - (places.min(axis=0) + places.max(axis=0)) / 2
        dots = [
            Line(places[end - len(group) : end].tolist(), colour, f"{name} ({len(group)})", "", mark)
            for (name, group), end, colour, mark in zip(groups.items(), ends, cycle(COLOURS), cycle(MARKS))
        ]
        reach = 1.08 * float(places.max()) or 1
        axis = Axis("", -reach, reach)
        panes.append(Pane(axis, axis, dots, title, square=True, frame="box"))
        alike = {
            name: average_similarity(embeddings, group) for name, group in groups.items() if len(group) > 1
        }
        findings.append(f"{title}: " + ", ".join(f"{name} {cosine:z.1f}" for name, cosine in alike.items()))
    finding = f"Maps of embeddings. The cosine similarity within each group, {'; '.join(findings)}."
    return Plot(Chart(panes, height=min(300, 640 // len(panes))), finding)


def loss_curve(run: TextRun) -> Plot:
    """Plot the loss on the held-out text, as far as the run has got."""
    losses = {step: checkpoint.loss for step, checkpoint in run.checkpoints.copy().items()}
    done = max(losses)
    finding = f"Plot of the loss. It goes from {losses[0]:.1f} to {losses[done]:.1f} bits per token in {done:,} steps."
    return Plot(_progress({"loss on the held-out text": losses}, run.steps, "bits per token"), finding)


def written(text: str) -> Html:
    """Show a model's writing on one line. An untrained model writes characters that have no shape."""
    shown = "".join(c if c.isprintable() else " " if c.isspace() else "\ufffd" for c in text)
    return tag("i", shown, "…", style="overflow-wrap:anywhere")


def samples(run: TextRun) -> Html:
    """Show what the model wrote after a few of its steps, and after its latest one."""
    checkpoints = run.checkpoints.copy()
    steps = sorted({*SAMPLED_STEPS, max(checkpoints)} & checkpoints.keys())

    rows = [(step, checkpoints[step].loss, written(checkpoints[step].sample)) for step in steps]
    return table(["steps", "loss", "what the model writes"], rows)


def sums_curves(runs: Sequence[SumsRun]) -> Plot:
    """Plot how many practised sums and new sums each run gets right, as far as it has got."""
    curves, findings = {}, []
    for run in runs:
        marks = run.marks.copy()
        for n, kind in [(1, "new"), (0, "practised")]:
            shares = {step: 100 * mark[n] for step, mark in marks.items()}
            name = f"{run.cut}, {kind} sums"
            curves[name] = shares
            findings.append(f"{name}: {shares[max(shares)]:.0f}%")
    chart = _progress(curves, max((run.steps for run in runs), default=1), "% exactly right")
    return Plot(chart, f"Plot of sums answered exactly. At the latest step, {'; '.join(findings)}.")


def _progress(curves: Mapping[str, Mapping[int, float]], steps: int, ylabel: str) -> Chart:
    """Chart the values at the steps tested so far. The axis has room for all `steps`, so it does not move."""
    pens = zip(curves.items(), cycle(COLOURS), cycle(DASHES))
    drawn = [Line(sorted(values.items()), colour, name, dashes) for (name, values), colour, dashes in pens]
    x, y = linear_axis("steps", [0], high=steps), linear_axis(ylabel, [0.0, *heights(drawn)])
    return Chart([Pane(x, y, drawn)])
