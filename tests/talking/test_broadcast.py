"""Planning broadcasts, and a matrix product that is built on two of them."""

import numpy as np
import pytest

import komorebi as km
from komorebi import layout
from support.talking import SEEDS, multiplied

FIELDS = [
    *("broadcast", "group", "rank", "receivers", "sender", "mc_start", "mc_end"),
    *("noc", "cb", "window", "pages"),
]


def matrices(rows, inner, columns):
    random = np.random.default_rng(inner)
    return random.integers(-1, 2, (rows, inner)), random.integers(-1, 2, (inner, columns))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_512_product_on_64_cores_reads_each_panels_operands_once(session, seed):
    a, b = matrices(512, 512, 512)
    product, run, _ = multiplied(session, a, b, (0, 0, 8, 8), seed=seed)
    np.testing.assert_array_equal(product, a @ b)
    reads = [transfer for transfer in run.trace().transfers() if transfer.kind == "read"]
    assert len(reads) == 3 * 16 * 16  # A for each of two panels, and B


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    ("rect", "window", "blocks"),
    [((5, 2, 7, 3), 3, 7), ((0, 0, 12, 10), 3, 2), ((3, 4, 1, 1), 3, 4), ((1, 1, 2, 2), 1, 3)],
)
def test_commands_follow_each_other_whatever_the_padding(session, rect, window, blocks, seed):
    a, b = matrices(32 * rect[3], 32 * blocks, 32 * rect[2])
    product, _, _ = multiplied(session, a, b, rect, window, repeats=3, seed=seed)
    np.testing.assert_array_equal(product, a @ b)


def planned(session, **changes):
    nocs = session.nocs()
    arguments = {
        "grid": nocs.grid,
        "grid_panels": nocs.panels,
        "group": layout.Group(12, 24),
        "rect": (4, 1, 5, 2),
        "along": "row",
        "noc": 0,
        "noc0": nocs.noc0,
        "noc_xy": nocs.noc_xy,
        "buffer": (1, 3, 2, 4),
    }
    return layout.broadcast_args(**arguments | changes)


def test_a_row_has_one_broadcast_in_each_panel(session):
    words, at = planned(session), session.nocs().words
    assert list(words) == list(range(12, 36))
    assert [words[core]["rank"] for core in range(15, 22)] == [0xFF, 0, 1, 0, 1, 2, 0xFF]
    group = 12 | 24 << 16
    assert words[20] == dict(
        zip(FIELDS, [1, group, 2, 2, 18, at[19], at[20], 0, 3, 2, 4], strict=True)
    )
    assert words[12] == dict(zip(FIELDS, [1, group, 0xFF, 0, 0, 0, 0, 0, 3, 2, 4], strict=True))


def test_on_noc_1_the_sender_is_at_the_far_end(session):
    words = planned(session, group=layout.Group(0, 120), rect=(2, 1, 1, 3), along="column", noc=1)
    assert [words[core]["rank"] for core in (14, 26, 38)] == [2, 1, 0]
    at = session.nocs().words
    assert [words[14][name] for name in ("sender", "mc_start", "mc_end")] == [38, at[26], at[14]]


@pytest.mark.parametrize(
    ("changes", "says"),
    [
        ({"buffer": (0, 0, 9, 1)}, "window"),
        ({"buffer": (0, 0, 0, 1)}, "window"),
        ({"buffer": (0, 0, 1, 0)}, "pages"),
        ({"buffer": (2, 0, 1, 1)}, "id"),
        ({"rect": (8, 1, 5, 1)}, "off the 12 x 10 grid"),
        ({"rect": (0, 0, 1, 1)}, "outside"),
        ({"rect": (0, 1, 1)}, "x0, y0, columns, rows"),
        ({"along": "diagonal"}, "along"),
        ({"noc": 2}, "noc"),
        ({"grid_panels": [(0, 11)]}, "not adjacent"),
        (
            {"grid": (17, 1), "grid_panels": [(0, 16)], "group": (0, 17), "rect": (0, 0, 17, 1)},
            "at most 16",
        ),
    ],
)
def test_a_plan_that_cannot_work_is_refused(session, changes, says):
    with pytest.raises(ValueError, match=says):
        planned(session, **changes)


def plan(card, **changes):
    given = {"group": (12, 24), "along": "row", "cb": 3, "window": 2, "pages": 4}
    return layout.broadcast_plan(card, **given | changes)


@pytest.mark.parametrize(
    ("changes", "means"),
    [
        ({}, {"rect": (0, 1, 12, 2), "buffer": (0, 3, 2, 4)}),
        ({"rect": (4, 1, 5, 2), "number": 1}, {}),
        ({"group": (16, 5), "number": 1}, {"group": (16, 5), "rect": (4, 1, 5, 1)}),
        (
            {"along": "column", "mover": "writer"},
            {"rect": (0, 1, 12, 2), "along": "column", "noc": 1},
        ),
    ],
)
def test_a_plan_lists_every_cores_words_in_the_headers_order(session, changes, means):
    words, fields = plan(session, **changes), planned(session, **means)
    assert words == plan(session.nocs(), **changes)
    assert words == [[fields.get(core, {}).get(name, 0) for name in FIELDS] for core in range(120)]


@pytest.mark.parametrize(
    ("changes", "says"),
    [
        ({"group": (0, 13)}, "give the cores that take part as rect="),
        ({"group": (10, 12)}, "give the cores that take part as rect="),
        ({"group": (108, 24)}, "past the grid's last core"),
        ({"mover": "compute"}, "mover"),
        ({"window": 9}, "^window"),
        ({"number": 2}, "^number"),
    ],
)
def test_a_plan_names_the_keyword_that_is_wrong(session, changes, says):
    with pytest.raises(ValueError, match=says):
        plan(session, **changes)


def test_a_group_is_checked_and_frozen():
    assert layout.Group(3, 2).indices == range(3, 5)
    for first, count in ((-1, 1), (0, 0)):
        with pytest.raises(ValueError, match="group's"):
            layout.Group(first, count)
    with pytest.raises(AttributeError):
        layout.Group(0, 1).first = 1


def test_struct_fields_reads_headers(tmp_path):
    assert km.abi.struct_fields(km.abi.headers().device[-1], "BroadcastArgs") == FIELDS
    header = tmp_path / "own.h"
    header.write_text("""
        // struct Own { uint32_t commented; };
        struct Own {
            uint32_t a, b = 2;  /* uint32_t no; */
            uint32_t sum() const { uint32_t local = a; return local + b; }
            static constexpr uint32_t kNo = 1;
            float other;
            volatile uint32_t c{3};
        };""")
    assert km.abi.struct_fields(header, "Own") == ["a", "b", "c"]
    for path, name in ((header, "Ow"), (tmp_path / "absent.h", "Own")):
        with pytest.raises(km.abi.HeaderError, match=name):
            km.abi.struct_fields(path, name)
