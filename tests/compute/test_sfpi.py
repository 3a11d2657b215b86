"""What the virtual card adds to SFPI: findings, time, history and the debugger."""

import numpy as np
import pytest

import komorebi as km
from support import sfpi
from support.mistakes import chosen

NUMBERS = (np.arange(1024.0).reshape(32, 32) % 61) - 30
_OWN_CALL = "MATH((_llk_math_eltwise_unary_sfpu_params_(face, %s)));"
_NINE = """vFloat v[9];
#pragma GCC unroll 9
for (int k = 0; k < {{9|8}}; ++k) v[k] = dst_reg[0] * (k + 2.0f);  // here
#pragma GCC unroll 9
for (int k = 1; k < {{9|8}}; ++k) v[0] = v[0] * v[k] + v[k];
dst_reg[0] = v[0];"""
_DOUBLE = "dst_reg[0] = dst_reg[0] * 2.0f;  // here"
# Each is the rule, what it says, the body of `face`, and the calls.
MISTAKES = [
    ("dest-index", "register 8", "dst_reg[{{256|32}}] = 1.0f;  // here", sfpi.CALL),
    ("dest-index", "register -1", "dst_reg[{{-1|0}}] = 1.0f;  // here", sfpi.CALL),
    (
        "dest-order",
        "does not hold dest",
        _DOUBLE,
        "{{tile_regs_commit();|}}" + sfpi.CALL + "{{tile_regs_acquire();|}}",
    ),
    (
        "unwritten-dest",
        "loads from dest register 3",
        "vFloat old = dst_reg[96];  // here\ndst_reg[0] = {{old +|}} 1.0f;",
        sfpi.CALL,
    ),
    ("sfpi-unplaced", "no call", _DOUBLE, "{{MATH((face()));|" + sfpi.CALL + "}}"),
    ("sfpi-dest-width", "stores 32-bit", "dst_reg[0] = {{vInt|vFloat}}(1);  // here", sfpi.CALL),
    (
        "sfpi-unset",
        "nothing has set",
        "vFloat r; v_if(dst_reg[0] < 0.0f) { r = 1; } {{|v_else { r = 2; } }} v_endif;\n"
        "dst_reg[0] = r * r;  // here",
        sfpi.CALL,
    ),
    (
        "sfpi-constant",
        "since exp_tile_init",
        "dst_reg[0] = vFloat(vConstFloatPrgm1);  // here",
        "{{|exp_tile_init();}} MATH(vConstFloatPrgm1 = 3.0f); {{exp_tile_init();|}}" + sfpi.CALL,
    ),
    (
        "sfpi-constant",
        "the constants of exp_tile_init",
        "",
        "exp_tile_init(); MATH(vConstIntPrgm0 = 3); {{|exp_tile_init();}}\nexp_tile(0);  // here",
    ),
    ("sfpi-registers", "ninth", _NINE, sfpi.CALL),
    ("removed-call", "1.0f", "dst_reg[0] = {{vConst1|1.0f}};  // here", sfpi.CALL),
]


@pytest.mark.parametrize(("rule", "says", "body", "calls"), MISTAKES, ids=[m[0] for m in MISTAKES])
def test_a_mistake_is_named_at_its_line_and_its_twin_is_silent(core, rule, says, body, calls):
    def findings(faulty):
        try:
            sfpi.run(core, sfpi.face(chosen(body, faulty)), NUMBERS, chosen(calls, faulty))
        except km.KernelFault as fault:
            return fault.findings
        return core.findings

    (finding,) = findings(True)
    assert (finding.rule, finding.where.text.endswith("// here")) == (rule, True)
    assert says in finding.message
    assert findings(False) == []


@pytest.mark.parametrize("masks", [False, True])
def test_unwritten_memory_is_followed_lane_by_lane(bench, masks):
    body = """vFloat x = dst_reg[0];
        v_if(vConstTileId >= %d) { x = 0; } v_endif;
        dst_reg[0] = x * x;"""
    # Of each face, only every fourth row is written: the first eight lanes.
    reader = """cb_reserve_back(0, 1);
        for (int i = 0; i < 1024; ++i) if (i % 64 < 16) km::l1(get_write_ptr(0))[i] = 0;
        cb_push_back(0, 1);"""
    writer = """cb_wait_front(16, 1); noc_async_write_page(0, target, get_read_ptr(16));
        noc_async_write_barrier(); cb_pop_front(16, 1);"""
    launch = bench.launch(
        reader=reader,
        compute=sfpi.source(sfpi.face(body % (16 if masks else 18))),
        writer=writer,
        buffers=[km.Buffer(index, "uint32", 4096, 1) for index in (0, 16)],
        settings={"fp32_dest_acc_en": True},
    )
    assert [one.rule for one in launch.findings] == ([] if masks else ["unwritten-memory"])


@pytest.mark.parametrize(
    ("body", "says"),
    [
        ("dst_reg[0] = approx_exp(dst_reg[0]);", "`approx_exp` is not on the virtual card"),
        ("vFloat x = l_reg[LRegs::LReg0];", "`l_reg` is not on the virtual card"),
        ("dst_reg[0].mode<sfpi::DataLayout::LO16>() = vUInt(1);", "DataLayout` is not on the"),
        ("TTI_SFPNOP;", "`TTI_SFPNOP` is not on the virtual card"),
    ],
)
def test_what_is_left_out_says_so(core, body, says):
    with pytest.raises(km.ProgramError, match=says):
        sfpi.run(core, sfpi.face(body), NUMBERS)


def test_unpack_is_told_whose_sfpi_is(core):
    with pytest.raises(km.ProgramError, match="SFPI is only for math and pack"):
        sfpi.run(core, "", NUMBERS, "vFloat x = 1.0f;")


def test_a_kernel_without_sfpi_may_use_its_names(bench):
    compute = "#include <array>\nint dst_reg, vInt;\n---\nstd::tuple<int> one{dst_reg + vInt};"
    assert bench.launch(compute=compute).findings == []


def test_pack_may_drive_the_unit(core):
    source = sfpi.source(sfpi.face(_DOUBLE), "").replace("TRISC_MATH", "TRISC_PACK")
    path = core.folder / "compute.cpp"
    wait = "PACK(TTI_STALLWAIT(p_stall::STALL_PACK, p_stall::WAIT_SFPU));"
    call = sfpi.CALL.replace("MATH", "PACK")
    path.write_text(source.replace("pack_tile", f"{call} {wait} pack_tile"))
    result = core.tiles(0 * NUMBERS)
    core.launch(path, {0: core.tiles(NUMBERS)}, {16: result})
    assert np.array_equal(result.read(), 2 * NUMBERS)
    assert core.findings == []


def test_a_vector_outlives_other_calls_and_long_loops(core):
    function = """inline void face() {
        const vFloat x = dst_reg[0];
        vFloat sum = 0;
        for (int i = 0; i < 20000; ++i) { sum += x; if (i == 5) riscv_wait(1); }
        dst_reg[0] = sum + x;
    }"""
    got = sfpi.run(core, function, NUMBERS, _OWN_CALL % "0, VectorMode::None", format="float32")
    assert np.array_equal(got.read()[0, :4, :16:2], 20001 * NUMBERS[:4, :16:2])


def test_roundings_that_the_simulator_refuses(core):
    conversions = [
        "convert<vFloat16b>(x)",
        "convert<vFloat16b>(x, RoundMode::Zero)",
        "convert<vFloat16a>(x + 0x1p-11f, RoundMode::Nearest)",
        "convert<vFloat>(vMag(int32_to_uint8(vInt(101), 1u, RoundMode::Nearest).get()))",
    ]
    cases = "".join(f"if (tile == {n}) r = {one};" for n, one in enumerate(conversions))
    function = sfpi.face(f"vFloat x = dst_reg[0], r; {cases} dst_reg[0] = r;")
    x = np.full((32, 32), 1 + 2**-9)
    call = _OWN_CALL % "0, VectorMode::RC, tile"
    got = sfpi.run(core, function.replace("()", "(int tile)", 1), x, call, 4, "float32").read()
    assert set(got[0].flat) == {1, 1 + 2**-7}
    assert np.mean(got[0] > 1) == pytest.approx(0.25, abs=0.05)
    assert [set(tile.flat) for tile in got[1:]] == [{1}, {1 + 2**-9 + 2**-10}, {51}]


def test_tt_metals_own_functions_are_near_the_true_ones(core):
    bodies = ["sfpu_reciprocal(x)", "_sfpu_exp_accurate_<true>(x)", "_sfpu_sigmoid_<true>(x)"]
    bodies += ["_sfpu_exp_21f_bf16_<true>(x)", "_sfpu_sigmoid_<false>(x)"]
    functions = '#include "ckernel_sfpu_sigmoid.h"\n' + "".join(
        sfpi.face(f"vFloat x = dst_reg[0]; dst_reg[0] = sfpu::{body};", f"face{tile}")
        for tile, body in enumerate(bodies)
    )
    calls = "MATH((sfpu::sfpu_reciprocal_init()));" + "".join(
        f"if (tile == {tile}) {{ {sfpi.CALL.replace('face', f'face{tile}')} }}" for tile in range(5)
    )
    x = np.linspace(-20, 20, 1024, dtype=np.float32).reshape(32, 32)
    got = sfpi.run(core, functions, x, calls, 5, "float32").read()
    power = np.exp(x.astype(float))
    np.testing.assert_allclose(got[:3], [1 / x, power, power / (1 + power)], rtol=5e-7)
    np.testing.assert_allclose(got[3:], [power, power / (1 + power)], rtol=2e-3)


_STEPS = """vFloat x = dst_reg[0];
vFloat y = dst_reg[32];
vInt exponent = exexp(y);
vFloat r;
v_if(x < 0) { r = y; }
v_else { r = x * y + 0.5f; }
v_endif;
dst_reg[0] = r;"""


@pytest.fixture
def stepped(core):
    result = sfpi.run(core, sfpi.face(_STEPS), [NUMBERS, np.full((32, 32), 4)])
    assert np.array_equal(result.read()[0], np.where(NUMBERS < 0, 4, 4 * NUMBERS + 0.5))
    return result


def test_a_call_is_one_event_of_about_a_cycle_an_instruction(core):
    adding = sfpi.face("vFloat a = dst_reg[0], b = dst_reg[32];\ndst_reg[0] = a + b;")
    sfpi.run(core, adding, [NUMBERS, NUMBERS])
    events = core.launched.trace().select("math")
    (event,) = events[events["index"] == 1]
    # Two loads, the sum, the wait for it, the store and the step on; and a little for each face.
    assert event["count"] == 32 * 4
    assert 32 * 6 <= event["peer_address"] <= 32 * 7


def test_the_profile_charges_each_line(core, stepped):
    lines = (core.folder / "compute.cpp").read_text().splitlines()
    rows = (row for row in core.launched.profile() if row.cpu == "math")
    working = {lines[row.line - 1]: row.working for row in rows if row.file == "compute.cpp"}
    assert working["vFloat y = dst_reg[32];"] == working["dst_reg++;"] == 32
    assert working["v_else { r = x * y + 0.5f; }"] == 3 * 32


def test_history_goes_through_the_code(stepped):
    steps = str(stepped.history(0, 1, 20))
    assert "`sfpi`" in steps
    assert "dst_reg[0] = r;" in steps
    assert f"operand is {NUMBERS[1, 20]:g}" in steps


def test_the_debugger_shows_lanes_and_each_store(core, stepped):
    debugger = core.launched.debug(cpu="math")

    def go_to(text):
        while not debugger.where.text.startswith(text):
            assert debugger.step()

    first = NUMBERS[:4, :16:2].reshape(-1)
    go_to("v_else")
    assert debugger.variables["x"] == list(first)
    assert debugger.variables["exponent"] == [2] * 32
    assert debugger.variables["r"] == [4 if x < 0 else None for x in first]
    go_to("dst_reg[0] = r")
    assert np.array_equal(debugger.dest[0], NUMBERS)
    go_to("dst_reg++")
    expected = NUMBERS.copy()
    expected[:4, :16:2] = stepped.read()[0, :4, :16:2]
    assert np.array_equal(debugger.dest[0], expected)


@pytest.mark.parametrize(("other", "warnings"), [("5", 0), ("5u", 1), ("vUInt(5)", 1)])
def test_a_comparison_of_mixed_signs_is_warned_of(core, other, warnings):
    values = np.arange(1024).reshape(1, 32, 32) % 20 - 10
    body = f"vInt x = dst_reg[0]; v_if(x < {other}) {{ x = 99; }} v_endif; dst_reg[0] = x;"
    result = sfpi.run(core, sfpi.face(body), values, format="int32")
    assert (result.read() == np.where(values < 5, 99, values)).all()
    assert [one.rule for one in core.findings] == ["removed-call"] * warnings


def test_a_table_may_be_given_as_plain_bits(core):
    lines = ", ".join(f"vUInt(sLut8si({slope}f, 0.5f).get())" for slope in (1.0, 0.5, 0.25))
    values = np.arange(1024).reshape(1, 32, 32) % 16 / 4
    result = sfpi.run(core, sfpi.face(f"dst_reg[0] = lut(dst_reg[0], {lines});"), values)
    assert (
        result.read() == values * np.select([values < 1, values < 2], [1, 0.5], 0.25) + 0.5
    ).all()
