"""Slices of a grid, the coverage that a launch records, and the mistakes that it shows."""

import pickle
import struct

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import komorebi as km
from komorebi import cta
from support import ptx
from support.cta import example, floats, poison, run_ptx

WHO = """kernel who(out: tensor<i32>[D, H, W]) {
  out[ctx.block.z, ctx.block.y, ctx.block.x] = 100 * ctx.block.z + 10 * ctx.block.y + ctx.block.x
}"""
COPY = """@launch(64)
kernel copy(x: tensor<f32>[H, W], out: tensor<f32>[H, W], from: i32) {
  out[0 :+ 4, 0 :+ 8] = x[0 :+ 4, from :+ 8]
  out[4, 0 :+ 32] = x[4, from :+ 32] + x[5, 1]
  out[5, 0 :+ 33] = x[5, from :+ 33]
}"""


def test_a_launch_is_a_command_buffer(session):
    out = np.full((2, 3, 5), -1, np.int32)
    launch = cta.compile(WHO).launch(session, (5, 3, 2), out, cores=2)
    assert_array_equal(out, np.tensordot([100, 10, 1], np.indices(out.shape), 1))
    assert launch.slices == [0, 1, 2, 3, 4, 5]
    fifth = launch.slices[4]
    assert (fifth.y, fifth.z, fifth.instances, fifth.cores) == (1, 1, 5, 2)
    words = [word for (word,) in struct.iter_unpack("<Q", launch.commands)]
    assert [header & 0xFFFF_FFFF for header in words[:12:2]] == [0xC002_0200] * 6
    assert words[12:] == [*(w for id in range(6) for w in (0x2_C004_0700, 5, id)), 0xC000_0100]
    log = launch.log.splitlines()
    assert log[0] == "WRITE_REG64(ENTRY_PT_FN, 0x1)"
    assert log[-2:] == ["RUN_KERNEL_SLICE(n=5, slice_id=5, max_harts=2)", "FINISH"]
    assert cta.compile(WHO).launch(session, (5, 3, 2), out).microseconds < launch.microseconds


@pytest.mark.parametrize("slices", [[0], [4, 1], []])
def test_only_the_slices_given_are_issued(session, logged, slices):
    out = np.full((2, 3, 5), -1, np.int32)
    launch = cta.compile(WHO).launch(session, (5, 3, 2), out, slices=slices)
    assert launch.slices == slices
    assert np.nonzero(out.reshape(6, 5)[:, 0] >= 0)[0].tolist() == sorted(slices)
    assert_array_equal(launch.stores("out"), out >= 0)
    [warning] = launch.findings
    assert (warning.rule, warning.severity, str(warning.where)) == (
        "cta-never-stored",
        "warning",
        "kernel:2",
    )
    assert f"only {len(slices)} of its 6 slices" in warning.message
    assert logged == [str(warning)]


def test_a_grid_from_global_and_local_sizes(session):
    grid = cta.grid((32, 32), (16, 1))
    launch = cta.compile(WHO).launch(session, grid, np.zeros((1, 32, 2), np.int32))
    assert [each.instances for each in launch.slices] == [2] * 32
    with pytest.raises(cta.LaunchError, match="On axis y, the local size 5 does not divide"):
        cta.grid((32, 32), (16, 5))


def test_steps_have_regions_masks_and_live_tiles(session):
    launch = example("gemm").launch(session, (2, 2), floats(13, 21), floats(21, 10), poison(13, 10))
    steps = launch.steps((1, 1))
    assert [step.line for step in steps] == [5, 7, 7, 7, 9]
    assert all(step.tiles == {"sum": 256} for step in steps)
    a, b = steps[3].accesses
    assert (str(a), a.stores, a.masked) == ("a[8 :+ 8, 16 :+ 8]", False, 64 - 25)
    assert b.unmasked == (slice(16, 21), slice(8, 10))
    assert (b.busy_threads, b.passes, b.width) == (64, 1, 1)
    assert launch.steps(3) == steps
    with pytest.raises(KeyError, match="it has a, b, c"):
        launch.stores("d")


@pytest.mark.parametrize(
    ("start", "expected"),
    [
        (0, [(4, [0, 2, 4, 6], [2, 4, 6]), (4, [8], []), (1, [10], [])]),
        (1, [(1, [0, 2, 4, 6], [2, 4, 6]), (1, [8, 9], [9]), (1, [10, 11], [11])]),
        (31, [(1, [*range(8)], [0, 2, 3, 4, 5, 6, 7]), (1, [8, 9], [8]), (1, [10, 11], [10])]),
        (60, [(1, [1, 3, 5, 7], [3, 5, 7]), (1, [9], []), (1, [11], [])]),
    ],
)
def test_lanes_and_lines_are_those_of_the_ptx(session, start, expected):
    kernel, x, out = cta.compile(COPY), floats(6, 64), poison(6, 64)
    reads = [step.accesses[-2] for step in kernel.launch(session, 1, x, out, start).steps()]
    assert [(read.width, list(read.lines), read.extra_lines) for read in reads] == expected

    moved = [set() for _ in range(32)]
    for _, thread, kind, _, byte, size in run_ptx(
        kernel, 1, x, out, start, extents=x.shape
    ).accesses:
        if kind == "ld" and thread < 32:
            moved[thread] |= set(range(byte // 4, (byte + size) // 4))
    for lane, elements in enumerate(moved):
        assert elements == {5 * 64 + 1, *(e for read in reads for e in read.lanes[lane])} - {None}


def test_a_long_log_is_whole(session):
    kernel = cta.compile("""kernel k(x: tensor<i32>[N]) {
      for i in range(0, 500 * ctx.block.x + 1) { x[ctx.block.x] += 1 }
    }""")
    x = np.zeros(4, np.int32)
    launch = kernel.launch(session, 4, x, cores=3)
    assert (
        x.tolist()
        == launch.stores("x").tolist()
        == launch.loads("x").tolist()
        == [1, 501, 1001, 1501]
    )
    assert launch.findings == []


def test_arrays_may_be_strided_or_given_twice(session):
    matrix = floats(40, 3)
    before = matrix.copy()
    column = matrix[:, 1]
    example("saxpy").launch(session, 3, before[::-1, 0].astype(">f4"), column, column, 2)
    before[:, 1] += 2 * before[::-1, 0]
    assert_array_equal(matrix, before)


@pytest.mark.parametrize(
    ("body", "rule", "says"),
    [
        ("out[7 * b :+ 8] = 1", "cta-stored-twice", "CTA 1 stores to out[7 :+ 8], and CTA 0"),
        ("if b != 1 { out[0] = 1 }", "cta-stored-twice", "CTA 2 stores to out[0 :+ 1]"),
        ("out[b] = out[b + 1]", "cta-read-race", "CTA 0 reads out[1 :+ 1], and CTA 1 stores"),
        ("out[b] = out[12 * b]", "cta-out-of-range", "CTA 2 uses index 24 on axis 0 of `out`"),
        ("out[b - 1] = 1", "cta-out-of-range", "index -1"),
        ("var t = out[0 :+ 2]; t[b] = 1", "cta-out-of-range", "`t`, which has 2 elements"),
        ("out[8 * b :+ 2] = x[0 : b + 1]", "cta-shape", "length 1 and another of length 2"),
        ("out[b] = 4 / (b - 1)", "cta-arithmetic", "CTA 1 divides an integer by zero"),
        ("for i in range(0, 4, b) { }", "cta-arithmetic", "a step of 0"),
        ("out[0 :+ 999999 * N] = 1", "cta-slice-size", "3 CTAs end here"),
    ],
)
def test_a_mistake_is_a_fault_at_its_line(session, body, rule, says):
    kernel = cta.compile(
        f"kernel k(x: tensor<f32>[N], out: tensor<f32>[N]) {{\nlet b = ctx.block.x\n{body}\n}}"
    )
    out = np.zeros(24, np.float32)
    with pytest.raises(km.KernelFault, match="kernel:3") as caught:
        kernel.launch(session, 3, floats(24), out)
    [finding] = caught.value.findings
    assert (finding.rule, finding.where.text) == (rule, body)
    assert says in finding.message
    assert not out.any()
    assert pickle.loads(pickle.dumps(caught.value)).launch.slices == [0]


def test_a_race_through_two_names_of_one_array_names_the_file(session, tmp_path):
    (file := tmp_path / "shift.ph").write_text(
        "kernel k(x: tensor<f32>[N], out: tensor<f32>[N]) {\n"
        "  var t = x[4 * ctx.block.y + 1 :+ 4]\n"
        "  out[4 * ctx.block.y :+ 4] = t\n}"
    )
    x = floats(8)
    with pytest.raises(km.KernelFault, match=r"(?s)cta-read-race.*shift\.ph:2.*shift\.ph:3"):
        cta.compile(file).launch(session, (1, 2), x, x)


def test_endless_loops_end_and_leave_the_session_usable(session, logged):
    heading = "kernel k(x: tensor<i32>[N]) {\n  var n = 0\n"
    x = np.zeros(1, np.int32)
    with pytest.raises(km.CommandTimeout, match=r"kernel:3") as caught:
        cta.compile(heading + "  while n != 1 { n += 2 }\n}").launch(session, 1, x, deadline=0.001)
    assert ".cpp" not in str(caught.value)
    stepping = cta.compile(heading + "  var t = x[0 :+ 1]\n  while true { t += 1 }\n}")
    with pytest.raises(km.WaitTimeout, match="was ended"):
        stepping.launch(session, 1, x, timeout=0)
    with pytest.raises(km.KernelFault, match=r"(?s)cta-too-many-steps.*kernel:4"):
        stepping.launch(session, 120, x)
    cta.compile(heading + "x[0] = 5 }").launch(session, 1, x)
    assert (x[0], logged) == (5, [])


def test_aligned_removes_the_masks_from_the_ptx(session):
    kernel = cta.compile("""@aligned(N = 4) @launch(32)
    kernel k(x: tensor<f32>[N]) { x[8 * ctx.block.x :+ 8] += 1.0 }""")
    x = np.zeros(12, np.float32)
    [warning] = kernel.launch(session, 2, x).findings
    assert (warning.rule, warning.line, x.sum()) == ("cta-unmasked", 2, 12)
    with pytest.raises(AssertionError, match="outside any array"):
        run_ptx(kernel, 2, x, extents=[12])
    with pytest.raises(ptx.Trap):
        run_ptx(kernel, 1, x, extents=[10])


def test_a_launch_gives_its_coverage_as_plain_records(session):
    kernel = cta.compile(
        """@launch(64)
        kernel halves(x: tensor<f32>[H, W], out: tensor<f32>[H, W]) {
          out[ctx.block.y, 8 * ctx.block.x :+ 4] = x[ctx.block.y, 8 * ctx.block.x :+ 4]
          out[ctx.block.y, 8 * ctx.block.x + 4 :+ 4] = 0
        }"""
    )
    launch = kernel.launch(session, (2, 3), floats(3, 14), floats(3, 14))
    outline = launch.outline()
    assert (outline.name, outline.threads) == ("halves", 64)
    assert outline.tensors == {"x": ("f32", 4, (3, 14), False), "out": ("f32", 4, (3, 14), True)}
    assert outline.step_counts == dict.fromkeys(range(6), 2)
    assert launch.number_of((1, 2)) == 5
    assert launch.steps((1, 2), most=1) == launch.steps(5)[:1]
    assert [outline.statements[step.statement].line for step in launch.steps(5)] == [3, 4]
    first, second = launch.joint_steps(10)
    assert (first.ctas, first.masked, second.masked) == (6, 0, 3 * 2)
    assert second.boxes == [("out", True, (0, 4), (3, 12))]
    assert launch.joint_steps(1) == [first]
    assert_array_equal(launch.stores("out", [5, 6, 7]), np.broadcast_to([[5], [6], [7]], (3, 14)))
    with pytest.raises(ValueError, match="3 whole numbers"):
        launch.stores("out", [1, 2])
