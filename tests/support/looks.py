"""Measures what a reader sees of a page: its pixels, their contrast, and what is on screen."""

import io

import numpy as np
from matplotlib.image import imread

LAPTOP, PHONE = {"width": 1280, "height": 720}, {"width": 390, "height": 664}


def pixels(page, box):
    """Rows of red, green and blue, from 0 to 1."""
    return imread(io.BytesIO(page.screenshot(clip=box)))[..., :3]


def contrast(one, other):
    """WCAG's ratio between colours, or between arrays of them."""
    lights = [
        np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
        @ [0.2126, 0.7152, 0.0722]
        + 0.05
        for rgb in map(np.asarray, (one, other))
    ]
    return np.maximum(*lights) / np.minimum(*lights)


def contrasts_of(parts):
    """For each pixel in the first part's box, its contrast with what would be there without all."""
    box = parts.first.bounding_box()
    shown = pixels(parts.page, box)
    parts.evaluate_all("all => all.forEach(part => part.style.visibility = 'hidden')")
    hidden = pixels(parts.page, box)
    parts.evaluate_all("all => all.forEach(part => part.style.visibility = '')")
    return contrast(shown, hidden)


def tab_to(page, selector):
    """Presses Tab until something that matches has the focus."""
    for _ in range(40):
        page.keyboard.press("Tab")
        if page.evaluate("selector => document.activeElement.matches(selector)", selector):
            return
    raise AssertionError(f"Tab never reaches {selector}")
