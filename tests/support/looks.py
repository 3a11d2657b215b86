"""Measures what a reader sees of a page: its pixels, their contrast, and what is on screen."""

import io

import numpy as np
from matplotlib.image import imread

LAPTOP, PHONE = {"width": 1280, "height": 720}, {"width": 390, "height": 664}

_WALK = """async (frame, [samples, bottom]) => {
    const settle = async () => { for (const _ of "123") await new Promise(requestAnimationFrame) };
    const all = query => [...frame.querySelectorAll(query)].filter(one => one.checkVisibility());
    const name = part => `${part.getAttribute("class")} "${part.textContent.slice(0, 30)}"`;
    const isSeen = part => {
        const {left, width, top, bottom: end} = part.getBoundingClientRect();
        const hit = y => document.elementFromPoint(left + width / 2, y);
        // Marks and lines lie over a picture's parts, so anything in the same picture will do.
        const whole = part.closest("svg") ?? part;
        return [top + 2, end - 2].every(y => y < bottom && whole.contains(hit(y)));
    };
    const controls = () => all(":is(.km-head, .km-player, .km-chooser) :is(button, input, select), "
        + ".km-page-halo, .km-map, .km-floor, .km-grid").map(part => {
            const {x, y} = part.getBoundingClientRect();
            return [name(part), Math.round(x), Math.round(y)].join();
        });
    await settle();
    frame.scrollIntoView({behavior: "instant"});
    await settle();
    const faults = new Set(), before = controls(), slider = frame.querySelector("[type=range]");
    for (let sample = 0; sample <= (slider ? samples : 0); sample++) {
        if (sample) {
            const share = (sample - 1) / (samples - 1);
            slider.value = Math.round(+slider.min + (slider.max - slider.min) * share);
            slider.dispatchEvent(new Event("input"));
        }
        const parts = all(".km-head, .km-player, .km-chooser, .km-caption, .km-numbers, "
            + ":is(.km-stage, .km-runs, .km-memory) svg, .km-line[data-status]");
        for (const part of parts) if (!isSeen(part)) faults.add(`off screen: ${name(part)}`);
        controls().forEach((now, n) => now === before[n] || faults.add(`moved: ${before[n]}`));
    }
    return [...faults];
}"""


def screen_faults(frame, samples=12, bottom=None):
    """Scrolls to a view and scrubs through it. Lists its controls that move, and whatever is out
    of sight among its controls, picture, caption, lit lines and open page."""
    return frame.evaluate(_WALK, [samples, bottom or frame.page.viewport_size["height"]])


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
