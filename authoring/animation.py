"""The README's moving picture: the playground's tiles, filmed in Chromium while a sentence is trained on."""

from io import BytesIO
from pathlib import Path

from PIL import Image
from playwright.sync_api import Browser

import bpe_core as bpe
from bpe_core.plain import count_in_chunks
from bpe_course.cutters import Cut
from bpe_course.data.texts import CAT
from bpe_course.views.gluing import MOTION, gluing
from bpe_course.views.markup import Html, figures, join

# The picture has a white ground of its own, so it reads on a light page and on a dark one.
STYLE = """
body { margin: 0; height: 100vh; box-sizing: border-box; padding: 6px 14px; border: 1px solid #999999 }
body { background: #ffffff; color: #111111; font: 16px/1.35 "Noto Sans", sans-serif }
[dir=ltr] { display: flex; align-items: center; gap: 3px; height: 48px; font-size: 21px }
"""
WIDTH, HEIGHT, COLOURS = 660, 126, 128
# These are in milliseconds: one frame of a movement, and the rest after each merge.
FRAME, REST = 60, 1500
STOP_AT = "time => document.getAnimations().forEach(each => { each.pause(); each.currentTime = time })"
DURATION = "Math.max(0, ...document.getAnimations().map(each => each.effect.getTiming().duration))"


def scene(tok: bpe.Tokenizer) -> Html:
    """Draw the sentence after the tokenizer's last merge, with the next pair lit up."""
    tokens = tok.tokens(CAT)
    last = tok.merges[-1] if tok.merges else None
    numbers = figures({"merges": len(tok.merges), "tokens": len(tokens)})
    return join(numbers, gluing([Cut(tokens, tok.encode(CAT))], last, count_in_chunks([tokens])))


def with_one_palette(frames: list[Image.Image]) -> list[Image.Image]:
    """Give all the frames the same few colours, so that the file need store only the pixels that change."""
    width, height = frames[0].size
    strip = Image.new("RGB", (width, height * len(frames)))
    for n, frame in enumerate(frames):
        strip.paste(frame, (0, n * height))
    strip = strip.quantize(COLOURS, Image.Quantize.FASTOCTREE)
    return [strip.crop((0, n * height, width, (n + 1) * height)) for n in range(len(frames))]


def film_merges(browser: Browser, file: Path) -> None:
    """Write a GIF of every merge. A reader who has turned animations off sees its first frame."""
    tok = bpe.train(CAT, merges=len(CAT), base="chars", split="none")
    page = browser.new_page(viewport={"width": WIDTH, "height": HEIGHT}, device_scale_factor=2)
    frames, durations = [], []
    for merges in range(len(tok.merges) + 1):
        page.set_content(f"<style>{STYLE}{MOTION}</style>{scene(tok.after(merges))}")
        page.evaluate(STOP_AT, 0)
        for time in range(0, round(page.evaluate(DURATION)) + 1, FRAME):
            page.evaluate(STOP_AT, time)
            frames.append(Image.open(BytesIO(page.screenshot())).convert("RGB"))
            durations.append(FRAME)
        durations[-1] = REST
    durations[0] = durations[-1] = 2 * REST
    first, *others = with_one_palette(frames)
    first.save(file, save_all=True, append_images=others, duration=durations, loop=0)
    page.close()
