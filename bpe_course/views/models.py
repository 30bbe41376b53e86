"""What a model predicts, and what its table holds. Figures are rounded, so that all processors agree."""

from collections.abc import Sequence

from ..topics.models.small import SmallModel, likeliest
from .markup import Html, bar, columns, table, titled
from .tiles import tile, tiles


def percentage(chance: float) -> str:
    return "under 1%" if chance < 0.01 else "over 99%" if chance > 0.99 else f"{chance:.0%}"


def next_tokens(model: SmallModel, prompts: Sequence[str], most: int = 5) -> Html:
    """Show each prompt as tiles, above its likeliest next tokens. Those under 1% are left out."""

    def one(prompt: str) -> Html:
        ids = model.tokenizer.encode(prompt)
        chances = likeliest(model.predict(ids), most)
        rows = [(tile(model.vocab[i]), percentage(p), bar(0.5 * p)) for i, p in chances.items() if p >= 0.01]
        return titled(tiles([model.vocab[i] for i in ids], ids), table(["next", "probability", ""], rows))

    return columns(*map(one, prompts))


def neighbours(model: SmallModel, tokens: Sequence[str], most: int = 8) -> Html:
    """Show the ordinary tokens whose rows are most like the average row of `tokens`."""
    ids = [i for token in tokens for i in model.tokenizer.encode(token, allow_special=True)]
    left_out = {*ids, *model.tokenizer.special.values()}
    alike = [round(cosine, 4) for cosine in model.similarity(ids)]  # near ties differ between processors
    near = [i for i in likeliest(alike, most + len(left_out)) if i not in left_out][:most]
    return tiles([model.vocab[i] for i in near], near)
