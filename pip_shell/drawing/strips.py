"""One stretch of a board: labels above, then the wood with its marks, then a ruler."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import PIL.Image
from PIL import ImageDraw

from pip_shell.drawing.geometry import Box, View
from pip_shell.drawing.marks import COLOURS, Emphasis, Mark, outline
from pip_shell.drawing.style import FAINT, INK, LINE_PX, MARGIN_PX, PAPER, fitted, font

MOST_LANES = 4
PAD_PX = 4
RULER_PX = 34
TICK_GAP_PX = 70


class Label(NamedTuple):
    mark: Mark
    text: str
    lane: int
    left: float
    right: float
    anchor: tuple[float, float]


def draw_strip(
    ground: PIL.Image.Image,
    view: View,
    marks: Sequence[Mark],
    regions: Sequence[tuple[Box, str]],
    cuts: Sequence[float],
    width_px: int,
) -> PIL.Image.Image:
    if regions:
        ground = _greyed_outside(ground, view, [box for box, _ in regions])
    on_wood = ImageDraw.Draw(ground)
    _draw_regions(on_wood, view, regions, cuts)
    shown = [mark for mark in marks if mark.box.within(view.window)]
    beyond = view.window.grown(*[12 / view.px_a_mm] * 2)
    for mark in sorted(shown, key=lambda mark: mark.emphasis):
        outline(on_wood, view.rectangle(mark.box.within(beyond) or mark.box), mark.emphasis)

    labels = place_labels(shown, view, width_px - 2 * MARGIN_PX)
    top = LINE_PX * max((label.lane + 1 for label in labels), default=0) + 2 * PAD_PX
    strip = PIL.Image.new("RGB", (width_px, top + ground.height + RULER_PX), PAPER)
    strip.paste(ground, (MARGIN_PX, top))
    draw = ImageDraw.Draw(strip)
    _draw_labels(draw, labels, top)
    _draw_ruler(draw, view, top + ground.height)
    return strip


def place_labels(marks: Sequence[Mark], view: View, room_px: float) -> list[Label]:
    """Lay labels in lanes so that none overlap. Where they crowd, the least matter shrinks, then goes."""
    labels: list[Label] = []
    for mark in sorted(marks, key=lambda mark: (-mark.emphasis, mark.box.start)):
        left, top, right, _ = view.rectangle(mark.box.within(view.window) or mark.box)
        anchor = ((left + right) / 2, top)
        for text in (fitted(text, room_px - 2 * PAD_PX) for text in mark.labels):
            span = font().getlength(text) + 2 * PAD_PX
            start = max(0, min(anchor[0] - span / 2, room_px - span))
            taken = {
                other.lane
                for other in labels
                if other.left < start + span + PAD_PX and start < other.right + PAD_PX
            }
            if free := set(range(MOST_LANES)) - taken:
                labels.append(Label(mark, text, min(free), start, start + span, anchor))
                break
    return labels


def _draw_labels(draw: ImageDraw.ImageDraw, labels: list[Label], top: int) -> None:
    bottoms = [top - PAD_PX - label.lane * LINE_PX for label in labels]
    for label, bottom in zip(labels, bottoms, strict=True):
        x, y = label.anchor
        leader = (MARGIN_PX + x, bottom, MARGIN_PX + x, max(top, top + y - 4))
        draw.line(leader, PAPER, 3)
        draw.line(leader, COLOURS[label.mark.emphasis])
    for label, bottom in zip(labels, bottoms, strict=True):
        colour = COLOURS[label.mark.emphasis]
        fill, ink = (colour, PAPER) if label.mark.emphasis is Emphasis.OFFENDING else (PAPER, INK)
        left = MARGIN_PX + label.left
        draw.rectangle((left, bottom - LINE_PX + 3, MARGIN_PX + label.right, bottom), fill, colour)
        draw.text((left + PAD_PX, bottom - 4), label.text, ink, font(), "ls")


def _greyed_outside(ground: PIL.Image.Image, view: View, boxes: list[Box]) -> PIL.Image.Image:
    inside = PIL.Image.new("1", ground.size)
    for box in filter(None, (box.within(view.window) for box in boxes)):
        ImageDraw.Draw(inside).rectangle(view.rectangle(box), fill=1)
    grey = ground.convert("L").point(lambda level: level * 3 // 4).convert("RGB")
    return PIL.Image.composite(ground, grey, inside)


def _draw_regions(
    draw: ImageDraw.ImageDraw, view: View, regions: Sequence[tuple[Box, str]], cuts: Sequence[float]
) -> None:
    for box, text in regions:
        if box.within(view.window) and (
            shown := box.within(view.window.grown(8 / view.px_a_mm, 8 / view.px_a_mm))
        ):
            left, top, right, bottom = view.rectangle(shown)
            draw.rectangle((left, top, right, bottom), outline=PAPER, width=4)
            draw.rectangle((left, top, right, bottom), outline=INK, width=2)
            place = (max(left, 0) + 2 * PAD_PX, bottom - 2 * PAD_PX)
            text = fitted(text, right - place[0] - PAD_PX)
            draw.text(place, text, INK, font(), "ls", stroke_width=2, stroke_fill=PAPER)
    for x in (view.x(cut) for cut in cuts if view.window.start <= cut <= view.window.end):
        draw.line((x, 0, x, view.size[1]), PAPER, 7)
        draw.line((x, 0, x, view.size[1]), INK, 3)


def _draw_ruler(draw: ImageDraw.ImageDraw, view: View, top: int) -> None:
    step = round_step(TICK_GAP_PX / view.px_a_mm) / 5
    for tick in range(math.ceil(view.window.start / step), math.floor(view.window.end / step) + 1):
        x = MARGIN_PX + view.x(tick * step)
        draw.line((x, top + 1, x, top + (4 if tick % 5 else 9)), FAINT)
        if tick % 5 == 0:
            draw.text((x, top + 12), f"{tick * step:.10g}", FAINT, font(13), "mt")


def round_step(least: float) -> float:
    """The next of 1, 2, 5, 10, 20, ... that is at least `least`."""
    power = 10.0 ** math.floor(math.log10(least))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)
