"""What a table of results cannot show: random numbers, stable sorts, pack's forms and histories."""

from dataclasses import dataclass

import numpy as np
import pytest
from compute.vector.batches import includes_for
from compute.vector.cases import bits

from support import tiles

rng = np.random.default_rng(8)
WIDE = {"fp32_dest_acc_en": True, "unpack_to_dest_mode": "UnpackToDestFp32"}
FLOATS = ("float32",) * 3


@dataclass(frozen=True)
class Kernel(tiles.Kernel):
    def source(self, count):
        text = super().source(count)
        return includes_for(text) + text.replace(tiles.INCLUDES, "")


def by_tile(*steps):
    """Tile `i` of both inputs is in registers 0 and 1, and step `i` works on them."""
    chosen = "".join(f"if (i == {i}) {{ {step}; }}\n" for i, step in enumerate(steps))
    return f"copy_tile(0, i, 0); copy_tile(1, i, 1);\n{chosen}"


def test_random_numbers_are_uniform_and_follow_their_seed(core):
    draw = f"rand_tile(0, {bits(2)}, {bits(4)})"
    step = by_tile(
        f"rand_tile_init(7); {draw}",
        draw,
        f"rand_tile_init(7); {draw}",
        f"rand_tile_init(7, 1); {draw}",
        f"dropout_kernel_init(3); dropout_tile(0, 1 << 29, {bits(2)})",
        "rounding_op_tile_init(); stochastic_round_tile(0)",
    )
    value = 1 + 2**-9  # a quarter of the way to the next bfloat16
    made = core.run(Kernel("copy_init(0)", step, FLOATS, WIDE), np.full((6, 32, 32), value))
    first, second, again, other, dropped, rounded = made.read().reshape(6, -1)
    assert (first == again).all()
    assert abs(np.corrcoef([first, second, other]) - np.eye(3)).max() < 0.12
    assert abs(np.sort(first) - np.linspace(2, 6, 1024)).max() < 0.25
    assert set(dropped) == {0, 2 * value}
    assert set(rounded) == {1, 1 + 2**-7}
    assert (dropped == 0).mean() == pytest.approx(0.25, abs=0.05)
    assert (rounded > 1).mean() == pytest.approx(0.25, abs=0.05)


def test_a_stable_sort_keeps_equal_values_in_order(core):
    values = rng.integers(-3, 4, (64, 32))
    indices = np.indices(values.shape)[0]
    step = """copy_tile(0, 0, 0); copy_tile(0, 1, 1); copy_tile(1, 0, 2); copy_tile(1, 1, 3);
        constexpr auto kTies = topk_tie_order_from_global_direction(true);
        topk_local_sort<true, true, false, false, kTies>(0, 0, 5)"""
    made = Kernel("copy_init(0); topk_tile_init()", step, FLOATS, WIDE, "pack_tile(2 + i, 16)")
    assert (core.run(made, values, indices).read() == np.argsort(-values, 0, stable=True)).all()


def test_rows_are_added_where_a_table_in_l1_says(core):
    a, table = rng.integers(0, 9, (2, 1, 32, 32))
    table = table.astype(np.float32)
    targets = table.reshape(-1).view(np.uint8)[16:48]
    targets[:] = 0x40  # rows to skip; four of these bytes make an ordinary float
    targets[[0, 1, 4, 29]] = [3, 3, 31, 17]
    step = """copy_tile(0, 0, 0); fill_tile_init(); fill_tile(1, 1.0f); reshuffle_rows_tile_init();
        reshuffle_rows_tile(0, get_tile_address(1, 0))"""
    made = Kernel("copy_init(0)", step, FLOATS, WIDE, "pack_tile(1, 16)")
    expected = np.ones((65, 32))
    np.add.at(expected, targets, a[0])
    assert (core.run(made, a, table).read()[0] == expected[:32]).all()


def test_pack_gives_what_math_would(core):
    calls = [
        ("silu_tile", ""),
        ("gelu_tile", ""),
        ("tanh_tile", ""),
        ("sigmoid_tile", ""),
        ("gelu_tanh_tile", ""),
        ("hardsigmoid_tile", ""),
        ("relu_max_tile", f", {bits(1)}"),
        ("hardtanh_tile", f", {bits(-1)}, {bits(1)}"),
        ("selu_tile", f", {bits(2)}, {bits(1)}"),
        ("softplus_tile", f", {bits(2)}, {bits(0.5)}, {bits(3)}"),
    ]

    def chosen(ending, exp):
        steps = [f"{name}_init{ending}(); {name}{ending}(0{more})" for name, more in calls]
        steps.append(f"{exp}_init<true, {bits(0.5)}>(); {exp}<true>(0)")
        return "".join(
            f"if (i % {len(steps)} == {i}) {{ {step}; }}" for i, step in enumerate(steps)
        )

    count = len(calls) + 1
    step = f"copy_tile(0, i, 0); if (i < {count}) {{ {chosen('', 'exp_tile')} }}"
    pack = f"""if (i >= {count}) {{ {chosen("_pack", "exp_packthread_tile")} }}
        PACK(TTI_STALLWAIT(p_stall::STALL_PACK, p_stall::WAIT_SFPU)); pack_tile(0, 16)"""
    values = np.tile(rng.standard_normal((count, 32, 32)), (2, 1, 1))
    result = core.run(Kernel("copy_init(0)", step, pack=pack), values)
    by_math, by_pack = np.split(result.read(), 2)
    assert (by_math == by_pack).all()
    assert (abs(by_pack - values[:count]).max((1, 2)) > 0.5).all()
    [worked] = [step for step in result.history(count, 3, 4) if "`silu`" in step.text]
    assert worked.cpu == "pack"


def test_histories_follow_what_was_chosen_or_weighed_most(core):
    a, b = rng.integers(1, 9, (2, 6, 32, 32)).astype(float)
    b[0, 2, 5] = b[1, 2, 5] = 0
    a[2, 1, 5] = a[3, 20, 5] = a[4, 30, 5] = 50
    passes = "two_pass_stats_update_shifted_rows<TwoPassAccumulation::ShiftedSum, TwoPassAnchor"
    step = by_tile(
        """fill_tile_init(); fill_tile(2, 9);
            where_tile_init(); where_tile<DataFormat::Float32>(1, 2, 0, 0)""",
        "mask_tile_init(); mask_tile(0, 1)",
        "cumsum_tile_init(); cumsum_tile(0)",
        f"""two_pass_stats_init_shifted(); {passes}::Initialise>(0, 0, 32);
            two_pass_stats_finish_shifted_mean({bits(1 / 32)});
            two_pass_stats_finalize_to_row(0, {bits(1 / 32)})""",
        "copy_tile(1, i, 2); copy_tile(1, i, 3); topk_tile_init(); topk_local_sort(0, 0, 5)",
        """typecast_tile_init<0, 8>(); typecast_tile<0, 8>(0);
            typecast_tile_init<8, 0>(); typecast_tile<8, 0>(0)""",
    )
    result = core.run(Kernel("copy_init(0)", step, FLOATS, WIDE), a, b)

    def origins(*index):
        hosts = [step for step in result.history(*index) if step.kind == "host"]
        return sorted(
            (step.text.partition(" in ")[2].partition(" of ")[0], step.value) for step in hosts
        )

    assert origins(0, 2, 5) == [("[0, 2, 5]", 0), ("[0, 2, 5]", a[0, 2, 5])]
    assert origins(0, 2, 6) == [("[0, 2, 6]", b[0, 2, 6])]
    assert origins(1, 2, 5) == [("[1, 2, 5]", 0)]
    assert origins(2, 9, 5) == [("[2, 1, 5]", 50)]
    assert origins(3, 0, 5) == [("[3, 20, 5]", 50)]
    assert origins(3, 9, 5) == [("[3, 9, 5]", a[3, 9, 5])]
    assert origins(4, 0, 5) == [("[4, 30, 5]", 50)]
    assert {step.value for step in result.history(5, 1, 1)} == {a[5, 1, 1]}
    assert core.launched.first_non_finite() is None


def test_the_first_infinity_is_found_in_a_sum_down_a_column(core):
    a = np.ones((32, 32))
    a[0, 0], a[4:6, 7] = np.inf, 3e38
    core.run(Kernel("copy_init(0); cumsum_tile_init()", "copy_tile(0, 0, 0); cumsum_tile(0)"), a)
    last = core.launched.first_non_finite().steps[-1]
    assert "`cumulative sum`" in last.text
    assert "row 5, column 7 of dest" in last.text
