import numpy as np
import pytest

from support.tiles import Kernel

VALUES = np.arange(2048).reshape(64, 32) % 61 + np.arange(64)[:, None]
HEADERS = '#include "api/debug/dprint_tensix.h"\n'


def printed(core, capsys, step, format="bfloat16", values=VALUES, pack="pack_tile(0, 16)"):
    wide = {"fp32_dest_acc_en": format in ("int32", "uint8")}
    kernel = Kernel("copy_tile_init(0)", f"copy_tile(0, i, 0); {step}", (format,) * 3, wide, pack)
    path = core.folder / "compute.cpp"
    path.write_text(HEADERS + kernel.source(2))
    source = core.tiles(values, format)
    core.launch(path, {0: source, 1: source}, {16: core.tiles(values, format)}, compute=wide)
    assert core.findings == []
    return [line.partition("] ")[2] for line in capsys.readouterr().out.splitlines()]


def numbers(lines):
    return [[float(word) for word in line.split()] for line in lines]


@pytest.mark.parametrize("format", ["bfloat16", "float32", "bfp8_b", "int32", "uint16", "uint8"])
def test_a_slice_shows_what_numpy_would(core, capsys, format):
    values = VALUES if "uint" in format else VALUES - 40
    step = 'DPRINT_UNPACK("{}", TSLICE(0, i, SliceRange{1, 32, 15, 3, 32, 9}))'
    lines = printed(core, capsys, step, format, values)
    assert numbers(lines) == values.reshape(2, 32, 32)[:, 1::15, 3::9].reshape(6, 4).tolist()


def test_a_slice_tells_apart_two_values_in_one_byte(core, capsys):
    values = VALUES % 15 - 7
    step = 'DPRINT_UNPACK("{}", TSLICE(0, i, SliceRange{17, 18, 1, 0, 32, 3}))'
    lines = printed(core, capsys, step, "bfp4_b", values)
    assert numbers(lines) == values.reshape(2, 32, 32)[:, 17, ::3].tolist()


def test_a_slice_that_cannot_be_shown_says_why(core, capsys):
    step = """if (i) {
        DPRINT_MATH("{}\\n", TSLICE(0, 0, SliceRange::hw041()));
        DPRINT_UNPACK("{:.1f}\\n", TileSlice<4>(0, 0, SliceRange::hw041(), false)); }"""
    math, unpack = sorted(printed(core, capsys, step))
    assert "math cannot see a buffer" in math
    assert unpack.startswith("0.0 1.0 (the slice is full")


def test_a_dest_register_is_printed_face_by_face(core, capsys):
    heading, *lines = printed(core, capsys, "if (i) dprint_tensix_dest_reg(0)")
    faces = VALUES[32:].reshape(2, 16, 2, 16).swapaxes(1, 2).reshape(64, 16)
    assert (heading, numbers(lines)) == ("Tile ID = 0", faces.tolist())


def test_a_mover_chooses_its_pointer_and_may_show_the_stored_order(bench, capsys):
    bench.launch(
        reader="""cb_reserve_back(0, 1);
        noc_async_read_page(0, source, get_write_ptr(0));
        noc_async_read_barrier();
        const SliceRange range{0, 1, 1, 15, 17, 1};
        DPRINT("{} and {}\\n", TSLICE(0, 0, range, TSLICE_INPUT_CB, TSLICE_WR_PTR, false),
               TSLICE(0, 0, range, TSLICE_INPUT_CB, TSLICE_WR_PTR, false, false));"""
    )
    assert capsys.readouterr().out == "[core 0 reader] 16 17 and 16 33\n"


def test_device_print_has_a_form_for_each_cpu(bench, capsys):
    forms = ("DATA0", "DATA1", "UNPACK", "MATH", "PACK")
    body = "".join(f'DEVICE_PRINT_{form}("{{}}\\n", {n});' for n, form in enumerate(forms))
    bench.launch(movement=body, compute=body)
    cpus = ("reader", "writer", "unpack", "math", "pack")
    assert set(capsys.readouterr().out.splitlines()) == {
        f"[core 0 {cpu}] {n}" for n, cpu in enumerate(cpus)
    }
