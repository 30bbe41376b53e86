"""Pictures that put several views together, or that cut a text first."""

from collections.abc import Callable, Mapping
from cProfile import Profile
from functools import partial
from pstats import Stats
from typing import TYPE_CHECKING

import bpe_core as bpe

from ..cutters import AnyTokenizer, as_cutter, cut
from ..data.places import DataUnavailable
from ..views import markup
from ..views.code import source
from ..views.markup import Html, bar, counted, explained, join, notice, table, titled
from ..views.tiles import MOST_TILES, tiles

if TYPE_CHECKING:
    from ..topics.models import SmallModel


def figures(**values: object) -> Html:
    """Show a row of large numbers. In their names, an underscore stands for a space."""
    return markup.figures({name.replace("_", " "): value for name, value in values.items()})


def tokens(cutter: AnyTokenizer, text: str, ids: bool = False, most: int = MOST_TILES) -> Html:
    """Show `text` as tiles, with the IDs underneath if `ids` is true."""
    return _or_notice(lambda: tiles(*cut(cutter, text), show_ids=ids, most=most))


def cuts(cutters: Mapping[str, AnyTokenizer], text: str, unit: str = "tokens") -> Html:
    """Show how each of several tokenizers cuts one text."""

    def one(name: str) -> Html:
        pieces = cut(cutters[name], text)
        unknown = f", {pieces.unknown:,} unknown" if pieces.unknown else ""
        title = f"{name}: {counted(len(pieces.tokens), unit)}{unknown}"
        return titled(title, tiles(*pieces, most=MOST_TILES // len(cutters)))

    return join(*(_or_notice(partial(one, name)) for name in cutters))


def splitters(names: list[str]) -> dict[str, AnyTokenizer]:
    """Return, for each named split, a function that gives a text's chunks. Pass these to `cuts` or a widget."""
    return {name: partial(bpe.chunks, split=name) for name in names}


def words(cutters: Mapping[str, AnyTokenizer], texts: list[str], ids: bool = False) -> Html:
    """Show a table of short texts, with a row for each text and a column for each tokenizer."""
    present, notes = {}, []
    for name, cutter in cutters.items():
        try:
            present[name] = as_cutter(cutter)
        except DataUnavailable as error:
            notes.append(notice(explained(error)))
    rows = [[tokens(cutter, text, ids) for cutter in present.values()] for text in texts]
    return join(*notes, table(list(present), rows) if present else "")


def _or_notice(draw: Callable[[], Html]) -> Html:
    """Return what `draw` draws, or a notice if a download that it needs is missing."""
    try:
        return draw()
    except DataUnavailable as error:
        return notice(explained(error))


def next_tokens(model: "SmallModel", *prompts: str) -> Html:
    """Show the likeliest tokens after each prompt."""
    from ..views import models  # with numpy, which Part I does without

    return _or_notice(lambda: models.next_tokens(model, prompts))


def neighbours(model: "SmallModel", *tokens: str, most: int = 8) -> Html:
    """Show the ordinary tokens whose rows are most like the average row of `tokens`."""
    from ..views import models  # with numpy, which Part I does without

    return _or_notice(lambda: models.neighbours(model, tokens, most))


def folded_source(summary: str, code: object) -> Html:
    """Show the source of `code`, folded away under a summary."""
    return markup.folded(summary, source(code))


def profile(job: Callable[[], object], functions: list[str]) -> Html:
    """Run `job`, and show what share of its time was spent in each of the named functions."""
    with Profile() as profiler:
        job()
    calls = Stats(profiler).get_stats_profile().func_profiles
    if never := [name for name in functions if name not in calls]:
        raise ValueError(f"{never[0]} was never called")
    total = max(call.cumtime for call in calls.values()) or 1
    shares = {name: calls[name].cumtime / total for name in functions}
    rows = [(name, calls[name].ncalls, f"{share:.0%}", bar(share)) for name, share in shares.items()]
    return table(["function", "calls", "share of the time", ""], rows)
