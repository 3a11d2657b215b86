"""Problem 12."""

import runpy
from pathlib import Path

import numpy as np

from komorebi.course._checking.problem import Problem, Reference
from komorebi.course._checking.trial import score
from komorebi.course.authoring import Trial, WrongAnswer

HERE = Path(__file__).parent
PICTURES = 23_040
TOLERANCE = 0.75
DRAM_READ_RATE, DRAM_WRITE_RATE = 8 * 47, 8 * 43  # bytes a cycle, over all banks


def network(rng: np.random.Generator) -> dict[str, np.ndarray]:
    """With its hidden units shuffled, which changes the tensors and none of the scores."""
    with np.load(HERE / "data.npz") as stored:
        arrays = {name: stored[name] for name in ("w1", "b1", "w2", "b2", "w3", "b3")}
    for layer in (1, 2):
        order = rng.permutation(arrays[f"b{layer}"].size)
        arrays[f"w{layer}"] = arrays[f"w{layer}"][:, order]
        arrays[f"b{layer}"] = arrays[f"b{layer}"][:, order]
        arrays[f"w{layer + 1}"] = arrays[f"w{layer + 1}"][order]
    return arrays


def check(trial: Trial) -> None:
    training = runpy.run_path(str(HERE / "train.py"))
    pictures, _ = training["draw_digits"](trial.rng, PICTURES)
    arrays = network(trial.rng)
    given = {"images": pictures, **arrays, "out": np.full((PICTURES, 10), 77)}
    tensors = [trial.session.tensor(given[name], "bfloat16", "tile", name=name) for name in given]
    score(trial, *tensors, doing=f"the scores of {PICTURES:,} pictures")
    layers = list(arrays.values())
    expected = training["activations"](pictures, layers[::2], layers[1::2])[-1]
    got = tensors[-1].read()[:, :10]
    close = np.isclose(got, expected, rtol=0, atol=TOLERANCE)
    trial.expect_tiles(got, np.where(close, got, expected), "out")


GENERAL = HERE.parents[1] / "10_softmax/exercises/common"
SHARED = [GENERAL / name for name in ("span.h", "writer.cpp", "pack_into.h")]
SHARED.append(HERE / "bronze/layer.h")
MULTICAST = [*SHARED, HERE.parents[1] / "11_attention/exercises/common/sharing_reader.cpp"]
COMPUTE = HERE / "bronze/compute.cpp"

EXERCISES = [
    Problem(
        id="P12",
        title="A trained network",
        after=42,
        starter=HERE / "starter",
        check=check,
        references=[
            Reference(
                "all layers in one kernel",
                [HERE / "bronze/host.py", COMPUTE, GENERAL / "reader.cpp", *SHARED],
                102_568,
            ),
            Reference(
                "multicast the network", [HERE / "silver/host.py", COMPUTE, *MULTICAST], 64_266
            ),
            Reference(
                "less work for math",
                [HERE / "gold/host.py", HERE / "gold/compute.cpp", *MULTICAST],
                42_680,
            ),
        ],
        limit=PICTURES * 64 * 2 // DRAM_READ_RATE + PICTURES * 10 * 2 // DRAM_WRITE_RATE,
        limit_is="read the pictures from DRAM, and write their scores",
        hints=[
            "Bronze: the whole network is 65 tiles, so it fits in every core. Read it once into "
            "buffers that you never pop. Give each core six strips of pictures, and take each "
            "strip through all three layers, with the hidden values in buffers that compute fills "
            "for itself.",
            "A layer's result fits in the eight dest registers. Its bias can be one more term of "
            "the product: a tile of ones times a tile of the bias has that bias in every row.",
            "Silver: 120 cores read the same 65 tiles, which is five times the bytes of the "
            "pictures. Let one core of each panel read them, and multicast them to the others.",
            "Gold: math is now the busiest CPU, so take work from it. The tolerance does not need "
            "four phases to a product, and the packer can do ReLU.",
            "Beyond gold: at `LoFi` the unpackers set the pace, and `matmul_block` gives them less "
            "to do. See also how long the first product waits for its tiles.",
        ],
        wrong_answers=[
            WrongAnswer(
                "no bias in the last layer",
                {"matmul_tiles(kOnes,": "if (columns > 1) matmul_tiles(kOnes,"},
                says="are wrong",
            ),
            WrongAnswer(
                "ReLU on the scores too",
                {"pack_into(kOut,": "relu_tile(0);\n        pack_into(kOut,"},
                says="are wrong",
            ),
        ],
    )
]
