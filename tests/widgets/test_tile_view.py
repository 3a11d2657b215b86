import struct

import numpy as np
import pytest
from playwright.sync_api import expect

from komorebi_widgets import TileView
from support.looks import tab_to

RAMP = np.arange(40 * 70, dtype=np.float32).reshape(40, 70)


def facts(root):
    pairs = root.locator(".km-fact").evaluate_all(
        "facts => facts.map(fact => [...fact.children].map(part => part.textContent))"
    )
    return dict(pairs)


def click_map(root, across, down):
    """Clicks a point of the heat map, given in shares of its width and height."""
    box = root.locator(".km-map image").bounding_box()
    root.page.mouse.click(box["x"] + across * box["width"], box["y"] + down * box["height"])


def test_a_click_finds_a_value_with_its_page_bank_offset_and_bits(show):
    root = show(TileView(RAMP))
    click_map(root, 50.5 / 96, 35.5 / 64)
    bits = f"{struct.unpack('I', struct.pack('f', RAMP[35, 50]))[0]:032b}"
    assert facts(root) == {
        "row 35, column 50": "2500",
        "page": "4",
        "DRAM bank": "4",
        "in the page": f"face 1, byte {4 * (256 + 3 * 16 + 2)}",
        "sign": bits[0],
        "exponent": bits[1:9],
        "mantissa": bits[9:],
    }


def test_padding_is_marked(show):
    root = show(TileView(RAMP))
    expect(root.locator(".km-sentence")).to_contain_text(f"{64 * 96 - 40 * 70:,} of the values")
    click_map(root, 69.5 / 96, 39.5 / 64)
    assert "it is" not in facts(root)
    # Of columns 64 to 71, the last two are padding.
    assert root.locator(".km-number[data-mark=padding]").count() == 2 * 8
    click_map(root, 69.5 / 96, 40.5 / 64)
    assert facts(root)["it is"] == "padding"


@pytest.mark.parametrize(
    ("dtype", "value", "shown", "fields"),
    [
        ("bfloat16", -1.5, "-1.5", {"sign": "1", "exponent": "01111111", "mantissa": "1000000"}),
        ("float16", 2.0**-24, "5.9604645e-8", {"exponent": "00000", "mantissa": "0000000001"}),
        ("float32", -np.inf, "-Infinity", {"sign": "1", "exponent": "11111111"}),
        ("bfp8_b", -3, "-3", {"shared exponent": "10000000", "mantissa": "1100000"}),
        ("bfp4_b", -3, "-3", {"shared exponent": "10000000", "mantissa": "110"}),
        ("int32", -2, "-2", {"int32": "1" * 31 + "0"}),
        ("uint32", 2**32 - 1, "4294967295", {"uint32": "1" * 32}),
        ("uint16", 258, "258", {"uint16": "0000000100000010"}),
        ("uint8", 200, "200", {"uint8": "11001000"}),
    ],
)
def test_every_format_is_decoded(show, dtype, value, shown, fields):
    data = np.zeros((32, 32))
    data[17, 3] = value
    root = show(TileView(data, dtype=dtype))
    click_map(root, 3.5 / 32, 17.5 / 32)
    assert facts(root).items() >= {"row 17, column 3": shown, **fields}.items()


def test_memory_order_lays_pages_in_banks_and_faces_in_a_row(show):
    data = np.arange(32 * 320).reshape(32, 320)
    root = show(TileView(data))
    root.get_by_role("button", name="Memory order").click()
    # Bank 1's second page, and the middle of its third face.
    click_map(root, (1 + 2.5 / 4) / 8, 1.5 / 2)
    found = facts(root)
    assert (found["page"], found["DRAM bank"]) == ("9", "1")
    position, value = next(iter(found.items()))
    row, column = divmod(int(value), 320)
    assert position == f"row {row}, column {column}"
    assert (row // 16, column // 16) == (1, 288 // 16)
    assert found["in the page"].startswith("face 2")


def test_it_opens_at_the_worst_difference(show):
    expected = RAMP.copy()
    expected[1, 1] += 0.25
    expected[2, 40] += 1
    expected[33, 66] -= 8
    view = TileView(RAMP, expected, atol=0.5)
    assert view.sentence.startswith("2 values differ, in 2 of 6 tiles. The worst, at [33, 66]")
    root = show(view)
    flagged = root.locator("[data-wrong]").evaluate_all("all => all.map(g => g.dataset.wrong)")
    assert flagged == ["1", "5"]
    assert facts(root).items() >= {"row 33, column 66": "2376", "off by": "8"}.items()


@pytest.mark.parametrize(
    ("found", "expected", "differs"),
    [
        (np.nan, np.nan, False),
        (np.nan, 1.0, True),
        (np.inf, np.inf, False),
        (1.0, np.inf, True),
        (100.5, 100.0, False),
        (102.0, 100.0, True),
    ],
)
def test_what_counts_as_a_difference(found, expected, differs):
    assert ("1 value differs" in TileView([found], [expected], rtol=0.01).sentence) == differs


def test_the_views_own_rounding_is_no_difference():
    thirds = np.arange(9) / 3
    assert TileView(thirds, thirds).sentence == "Every value is as expected."
    assert TileView(thirds, thirds, dtype="bfloat16").sentence.startswith("6 values differ")


def test_large_integers_are_compared_exactly():
    assert "1 value differs" in TileView([2**32 - 1], [2**32 - 2]).sentence


def test_the_keyboard_moves_between_tiles_and_within_one(show):
    root = show(TileView(RAMP))
    for key in ("ArrowDown", "ArrowRight"):
        root.locator(".km-frame").press(key)
    for key in ("ArrowDown", "ArrowRight", "ArrowRight"):
        root.locator(".km-faces").press(key)
    assert facts(root)["row 33, column 34"] == str(33 * 70 + 34)


def test_tab_reaches_the_map_and_the_arrows_stay_in_a_clicked_tile(show, page):
    root = show(TileView(RAMP))
    tab_to(page, ".km-map")
    page.keyboard.press("ArrowRight")
    assert facts(root)["page"] == "1"
    root.locator(".km-number[data-at='33']").click()
    page.keyboard.press("ArrowRight")
    assert "row 1, column 34" in facts(root)
    click_map(root, 50.5 / 96, 35.5 / 64)
    page.keyboard.press("ArrowLeft")
    assert "row 35, column 49" in facts(root)


def test_a_huge_tensor_is_summarised_and_keeps_its_one_wrong_value(show):
    data = np.random.default_rng(0).random((4096, 4096), np.float32)
    expected = data.copy()
    expected[4000, 77] = 5
    view = TileView(data, expected)
    assert len(view._repr_mimebundle_()[0]["text/html"]) < 150_000
    root = show(view)
    expect(root.locator(".km-notes")).to_contain_text("Summarised")
    assert facts(root)["expected"] == "5"
    click_map(root, 0.5, 0.5)
    expect(root.locator(".km-panel")).to_contain_text("needs a kernel")


def test_the_figure_holds_the_values():
    image = TileView(RAMP).figure().axes[0].images[0].get_array()
    assert np.abs(image[:40, :70] - RAMP).max() < RAMP.max() / 100
    assert image.mask[40:].all()


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        ({"data": "text"}, TypeError, "numbers"),
        ({"data": RAMP, "expected": RAMP.T}, ValueError, r"shape \(70, 40\)"),
        ({"data": RAMP, "expected": RAMP[:39]}, ValueError, r"shape \(39, 70\)"),
        ({"data": RAMP, "dtype": "float8"}, ValueError, "no format"),
        ({"data": RAMP, "page": 6}, ValueError, "pages 0 to 5"),
        ({"data": RAMP, "atol": -1}, ValueError, "atol"),
    ],
)
def test_bad_arguments_are_named(arguments, error, words):
    with pytest.raises(error, match=words):
        TileView(**arguments)


def test_a_lone_tile_in_memory_order_takes_the_whole_width(show):
    root = show(TileView(np.arange(1024).reshape(32, 32), memory_order=True))
    click_map(root, 3.5 / 4 + 1 / 128, 0.5 + 1 / 32)
    assert facts(root)["row 24, column 24"] == str(24 * 32 + 24)


def test_memory_order_names_each_face_where_it_lies(show):
    root = show(TileView(np.arange(1024).reshape(32, 32), memory_order=True))
    for face in range(4):
        root.locator(".km-map").get_by_text(f"face {face}").click(force=True)
        assert facts(root)["in the page"].startswith(f"face {face}")
    root.get_by_role("button", name="Memory order").click()
    expect(root.locator(".km-map")).not_to_contain_text("face")


@pytest.mark.parametrize(
    ("found", "wanted", "said"),
    [
        (np.float32(0.5), 2 / 3, "0.5 where 0.6666667 was"),
        (np.float32(1), 1 + 2**-30, f"1 where {1 + 2**-30} was"),
        (np.uint32(5), 4_000_000_001, "5 where 4000000001 was"),
    ],
)
def test_the_expected_value_has_digits_enough_to_differ(found, wanted, said):
    assert said in TileView(np.full((1, 1), found), expected=[[wanted]]).sentence
