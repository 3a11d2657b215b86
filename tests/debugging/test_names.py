import json

import pytest

import komorebi as km
from komorebi_widgets import BufferView, TileView, Timeline

BUFFERS = [km.Buffer(0, "uint32", 4096, 1, name="<rows>"), km.Buffer(1, "uint32", 4096, 1)]


def test_reports_use_names(bench):
    with pytest.raises(km.KomorebiError, match='uffer 0 "<rows>"'):
        bench.launch(writer="cb_wait_front(0, 1);", buffers=BUFFERS)
    bench.source = bench.session.tensor(bench.values, "uint32", "tile", name="x")
    body = "cb_reserve_back(0, 1); noc_async_read_page(8, source, get_write_ptr(0));"
    with pytest.raises(km.KomorebiError, match='uint32 tensor "x"'):
        bench.launch(reader=body, buffers=BUFFERS)


def test_views_and_saved_traces_use_names(bench, tmp_path):
    bench.source = bench.session.tensor(bench.values, "uint32", "tile", name="x")
    launch = bench.launch(
        reader="""cb_reserve_back(0, 1); noc_async_read_page(1, source, get_write_ptr(0));
            noc_async_read_barrier(); cb_push_back(0, 1);""",
        writer="cb_wait_front(0, 1); cb_pop_front(0, 1);",
        buffers=BUFFERS,
    )
    launch.trace().save(tmp_path / "named.kmtrace")
    trace = km.Trace.load(tmp_path / "named.kmtrace")
    assert [buffer.name for buffer in trace.buffers] == ["<rows>", ""]
    sentences = " ".join(BufferView(trace, step=step).sentence for step in range(1, 8))
    assert 'tile 1 of tensor "x"' in sentences
    assert 'buffer 0 "<rows>"' in sentences
    assert 'data in buffer 0 \\"<rows>\\"' in json.dumps(Timeline(trace)._data)
    assert 'TileView of "x"' in repr(TileView(bench.source))


@pytest.mark.parametrize("name", [3, "a\nb", "x" * 41])
def test_a_name_is_a_short_line(bench, name):
    with pytest.raises((TypeError, ValueError), match="name must be"):
        bench.session.empty(4, "uint32", name=name)
    with pytest.raises((TypeError, ValueError), match="name must be"):
        km.Buffer(0, "uint32", 4096, 1, name=name)
