"""Draws noisy digits, and trains problem 12's network on them. Running it rewrites data.npz."""

from itertools import pairwise
from pathlib import Path

import numpy as np

FONT = """
.###. ..#.. .###. ####. ...#. ##### ..##. ##### .###. .###.
#...# .##.. #...# ....# ..##. #.... .#... ....# #...# #...#
#...# ..#.. ....# ....# .#.#. ####. #.... ...#. #...# #...#
#...# ..#.. ...#. .###. #..#. ....# ####. ..#.. .###. .####
#...# ..#.. ..#.. ....# ##### ....# #...# ..#.. #...# ....#
#...# ..#.. .#... ....# ...#. #...# #...# .#... #...# ...#.
.###. .###. ##### ####. ...#. .###. .###. .#... .###. .##..
"""
SIZES = 64, 256, 128, 10
STEPS, BATCH, RATE = 3000, 128, 0.003
NOISE = 0.25


def draw_digits(rng: np.random.Generator, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Pictures of 8 x 8 pixels as rows, and their digits. Each has its own place and brightness."""
    marks = np.array([list(line) for line in FONT.replace(" ", "").split()]) == "#"
    glyphs = marks.reshape(7, 10, 5).transpose(1, 0, 2)
    placed = np.zeros((2, 4, 10, 8, 8))
    for down, across in np.ndindex(2, 4):
        placed[down, across, :, down : down + 7, across : across + 5] = glyphs
    digits = rng.integers(10, size=count)
    clean = placed[rng.integers(2, size=count), rng.integers(4, size=count), digits]
    noisy = clean.reshape(count, 64) * rng.uniform(0.6, 1, (count, 1))
    noisy += rng.normal(0, NOISE, (count, 64))
    return np.float32(np.rint(noisy.clip(0, 1) * 64) / 64), digits


def activations(images: np.ndarray, weights: list, biases: list) -> list[np.ndarray]:
    """The input of each layer, and then the ten scores."""
    values = [images]
    for w, b in zip(weights[:-1], biases[:-1], strict=True):
        values.append(np.maximum(values[-1] @ w + b, 0))
    return [*values, values[-1] @ weights[-1] + biases[-1]]


def gradients(images: np.ndarray, digits: np.ndarray, weights: list, biases: list) -> list:
    """Of the cross-entropy, for the weights and then the biases."""
    *inputs, scores = activations(images, weights, biases)
    e = np.exp(scores - scores.max(axis=1, keepdims=True))
    slope = (e / e.sum(axis=1, keepdims=True) - np.eye(10, dtype=e.dtype)[digits]) / len(digits)
    of_weights, of_biases = [], []
    for w, given in zip(weights[::-1], inputs[::-1], strict=True):
        of_weights.insert(0, given.T @ slope)
        of_biases.insert(0, slope.sum(axis=0, keepdims=True))
        slope = slope @ w.T * (given > 0)
    return of_weights + of_biases


def train(rng: np.random.Generator) -> tuple[list, list]:
    """By Adam, on new pictures at every step."""
    weights = [np.float32(rng.normal(0, (2 / n) ** 0.5, (n, m))) for n, m in pairwise(SIZES)]
    # Biases that start large stay large enough for the check to notice a missing one.
    biases = [np.float32(rng.normal(0, 0.5, (1, m))) for m in SIZES[1:]]
    means = [np.zeros_like(each) for each in weights + biases]
    squares = [np.zeros_like(each) for each in weights + biases]
    for step in range(STEPS):
        rate = RATE * min(step / 100, 1 - step / STEPS)
        slopes = gradients(*draw_digits(rng, BATCH), weights, biases)
        for value, slope, mean, square in zip(
            weights + biases, slopes, means, squares, strict=True
        ):
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope**2 + 1e-16 - square)
            value -= rate * mean / np.sqrt(square)
    return weights, biases


def main() -> None:
    rng = np.random.default_rng(12)
    weights, biases = train(rng)
    images, digits = draw_digits(rng, 500)
    arrays = {"images": images, "digits": digits}
    for layer, (w, b) in enumerate(zip(weights, biases, strict=True), 1):
        # Steps of 1/64 are exact in bfloat16, and make a small file.
        arrays[f"w{layer}"] = np.rint(w * 64) / 64
        arrays[f"b{layer}"] = np.rint(b * 64) / 64
    np.savez_compressed(Path(__file__).with_name("data.npz"), **arrays)


if __name__ == "__main__":
    main()
