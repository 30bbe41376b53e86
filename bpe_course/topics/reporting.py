"""How long work says how far it has got."""

from collections.abc import Callable, Iterator, Sequence

Report = Callable[[str, float], None]  # what is being done, and the share of it that is done


def reported(texts: Sequence[str], doing: str, report: Report) -> Iterator[str]:
    """Yield the texts, and report the progress before each."""
    for n, text in enumerate(texts):
        report(doing, n / len(texts))
        yield text
