"""Three CPUs that meet only in the source registers and dest."""

import numpy as np
import pytest

from support.tiles import Kernel

TILES = np.random.default_rng(5).integers(-8, 9, (16, 32, 32))
TURN = "tile_regs_acquire(); %s; tile_regs_commit(); tile_regs_wait(); %s; tile_regs_release();"


def test_a_release_clears_dest(core):
    kernel = Kernel("copy_init(0)", "if (i < 2) copy_tile(0, i, 0)")
    result = core.run(kernel, TILES, checks="warn").read()
    assert [finding.rule for finding in core.findings] == ["unwritten-dest"]
    assert (result[:2] == TILES[:2]).all()
    assert not result[2:].any()


@pytest.mark.parametrize(
    ("settings", "registers"),
    [
        ({}, 8),
        ({"fp32_dest_acc_en": True}, 4),
        ({"dst_full_sync_en": True}, 16),
        ({"fp32_dest_acc_en": True, "dst_full_sync_en": True}, 8),
    ],
)
def test_every_register_can_be_used(core, settings, registers):
    turn = TURN % (f"copy_block(0, i, 0, {registers})", f"pack_block(0, 16, {registers})")
    block = f"for (uint32_t i = 0; i < 16; i += {registers}) {{ {turn} }}"
    assert (
        core.run(Kernel("copy_init(0)", settings=settings, block=block), TILES).read() == TILES
    ).all()


@pytest.mark.parametrize(("full_sync", "lead"), [(False, 2), (True, 1)])
def test_math_runs_ahead_of_a_slow_packer_by_dests_parts(core, full_sync, lead):
    slow = "PACK(riscv_wait(5000)); pack_tile(0, 16)"
    core.run(
        Kernel(
            "copy_init(0)",
            "copy_tile(0, i, 0)",
            settings={"dst_full_sync_en": full_sync},
            pack=slow,
        ),
        TILES,
    )
    trace = core.launched.trace()
    first_release = trace.select("release")["time"][0]
    assert (trace.select("commit")["time"] < first_release).sum() == lead
    assert (trace.select("unpack")["time"] < first_release).sum() == lead + 2
    for kind, cpu in (
        ("unpack", "unpack"),
        ("math", "math"),
        ("pack", "pack"),
        ("dest_wait", "pack"),
    ):
        assert len(trace.select(kind, cpu=cpu)) == len(TILES)


@pytest.mark.parametrize(
    ("fidelity", "cycles"), [("LoFi", 32), ("HiFi2", 34), ("HiFi3", 50), ("HiFi4", 66)]
)
def test_the_modelled_pace_of_a_matmul_follows_its_fidelity(core, fidelity, cycles):
    step = "for (uint32_t k = 0; k < 16; ++k) matmul_tiles(0, 1, i, k, 0)"
    core.run(Kernel("matmul_init(0, 1)", step, settings={"math_fidelity": fidelity}), TILES)
    assert np.median(np.diff(core.launched.trace().select("math")["time"])) == cycles


def carried_on(core, kernel):
    result = core.run(kernel, TILES, checks="warn").read()
    return result, [finding.rule for finding in core.findings]


def test_told_to_carry_on_an_add_under_mul_init_multiplies(core):
    result, rules = carried_on(core, Kernel("mul_init(0, 1)", "add_tiles(0, 1, i, i, 0)"))
    assert rules == ["wrong-init"]
    assert (result == TILES * TILES).all()


def test_told_to_carry_on_a_reduce_left_on_masks_the_tile(core):
    init = "reduce_init<PoolType::SUM, ReduceDim::REDUCE_COL>(0, 1, 16); copy_init(0)"
    result, rules = carried_on(core, Kernel(init, "copy_tile(0, i, 0)"))
    assert rules == ["mode-left-on"]
    assert (result == TILES * (np.arange(32) % 16 == 0)[:, None]).all()


def test_told_to_carry_on_bytes_are_read_in_the_wrong_format(core):
    made = Kernel("copy_init(1)", "copy_tile(1, i, 0)", ("bfloat16", "float32", "bfloat16"))
    result, rules = carried_on(core, made)
    assert rules == ["format-not-reconfigured"]
    assert (result[:, 0, 1:16:2] == TILES[:, 0, :8]).all()
    assert not result[:, 0, 0:16:2].any()
