"""What the text of lessons 24 to 29 says of their cells, as they stand and once changed."""

import pytest

from support.predictions import changed, stored

FRAMES = """from komorebi_widgets._data.card_frames import CardFrames
frames = CardFrames(run.trace())
"""


def test_in_lesson_24_a_writer_goes_the_long_way_to_its_right():
    _, [_, hops, _], _ = stored(24, "def show_transfers")
    _, [_, round_the_back, _], _ = stored(24, "show_transfers(")
    assert (hops, round_the_back) == (1, 16)


def test_in_lesson_24_the_semaphore_and_l1_each_save_over_half():
    *_, (by_commands,), (by_dram,), (direct,) = stored(24, "def rally")
    assert by_commands > 2 * by_dram > 4 * direct


def test_in_lesson_24_the_view_shows_the_data_and_then_the_signal():
    show = "print(*(len(links) for links in frames.links[frames.opening() :]))"
    [[arrows]] = changed(24, "def merge", FRAMES + show)
    changes = [now for now, before in zip(arrows, [0, *arrows], strict=False) if now != before]
    assert arrows[0] == 1
    assert changes == [1, 0, 1, 0]


def test_in_lesson_25_only_the_tree_gains_from_more_than_16_cores():
    _, (_, *on_16) = stored(25, "compare([2")
    [(_, *on_64)] = stored(25, "compare([64")
    assert [now < before for now, before in zip(on_64, on_16, strict=True)] == [0, 0, 1]
    dram, owner, tree = on_64
    assert owner > 2 * tree
    assert dram / tree == pytest.approx(4, abs=0.3)


def test_in_lesson_26_a_broadcast_wins_only_on_the_whole_card_and_wants_a_window():
    (own_kib, own), (cast_kib, cast) = stored(26, 'measure("each for itself", cores=120')
    assert own_kib > 6 * cast_kib
    assert own > 2 * cast
    (_, own), (_, cast), (_, narrow) = stored(26, 'measure("each for itself", cores=6')
    assert own < cast < narrow


def test_in_lesson_27_reading_everything_grows_faster_with_the_ranks():
    [(_, read_10, sent_10)] = stored(27, "compare([10")
    (_, read_20, sent_20), (_, read_118, sent_118) = stored(27, "compare([20")
    assert read_10 < sent_10
    assert read_20 == pytest.approx(sent_20, rel=0.1)
    assert 2 < read_118 / sent_118 < 3


def test_in_lesson_27_only_the_counter_cores_have_lines_near_the_end():
    show = "for link in frames.links[90]: print(max(link))"
    [ends] = changed(27, "PRODUCTS =", FRAMES + show)
    assert ends
    assert {core for (core,) in ends} <= {34, 35}


def test_in_lesson_28_the_first_envelopes_buy_the_most():
    rows = stored(28, "measure(baskets, quota=1)") + stored(28, "for quota in")
    one, four, sixteen, sixty = (row[2] for row in rows)
    assert one - four > four - sixteen > sixteen - sixty > 0
    assert 5 < one / sixty < 6
    (*_, small, none), _, (*_, large, spilled) = stored(28, "popular =")
    assert none == 0
    assert spilled > 200
    assert large / small == pytest.approx(0.75, abs=0.03)


def test_in_lesson_28_sixty_messages_fit_in_l1_and_eighty_do_not():
    [[fits, spills]] = changed(28, "popular =", "measure(popular, 6); measure(popular, 8)")
    assert fits[-1] == 0 < spills[-1]


def test_in_lesson_28_messages_beat_dram_on_long_chains():
    one, three, eight = (read / sent for _, read, sent in stored(28, "def with_chains"))
    assert one < 0.5
    assert three == pytest.approx(1, abs=0.1)
    assert eight > 2


def test_in_lesson_29_the_graph_takes_a_little_over_half_of_the_time():
    for start in ("loop_trace", "pairs_trace"):
        (by_hand,), (graph,) = stored(29, start)
        assert 0.5 < graph / by_hand < 0.6
    assert stored(29, "def with_a_graph")[0] == [6]
