import io

import numpy as np
import pytest
from playwright.sync_api import expect

import komorebi as km
from komorebi import cta
from komorebi_widgets import CoverageView
from support.cta import KERNELS, example, floats, poison
from support.looks import PHONE, contrasts_of

pytestmark = pytest.mark.thorough

COMMENT = '// </script><img src="missing" onerror="window.ran = true">'


def launched(kernel, *arguments, **options):
    with km.Session(log=lambda _: None) as session:
        return kernel.launch(session, *arguments, **options)


@pytest.fixture(scope="module")
def gemm():
    return launched(example("gemm"), (2, 2), floats(13, 21), floats(21, 10), poison(13, 10))


def boxes(root, tensor, kind):
    drawn = root.locator(f"[data-tensor={tensor}] rect.km-{kind}")
    return sorted(
        drawn.evaluate_all("all => all.map(box => box.dataset.box.split(',').map(Number))")
    )


def corners(access):
    rows, columns = access.unmasked
    return [0, rows.start, columns.start, rows.stop, columns.stop]


def share_covered(root, tensor, kind):
    """The part of the tensor's first plane that a path's box takes."""
    part, whole = (
        root.locator(f"[data-tensor={tensor}] .km-{name}").first.evaluate(
            "e => e.getBBox().width * e.getBBox().height"
        )
        for name in (kind, "plane")
    )
    return part / whole


def test_tiles_follow_the_chosen_cta_and_step(show, page, gemm):
    root = show(CoverageView(gemm))
    grid = root.locator(".km-grid svg")
    size = grid.bounding_box()
    grid.click(position={"x": size["width"] * 0.75, "y": size["height"] * 0.75})
    for _ in range(3):
        root.get_by_role("button", name="Step", exact=True).click()
    a, b = gemm.steps(3)[3].accesses
    assert (boxes(root, "a", "read"), boxes(root, "b", "read")) == ([corners(a)], [corners(b)])
    assert boxes(root, "a", "masked") == [[0, 8, 16, 16, 24]]
    expect(root.locator(".km-sentence")).to_have_text(CoverageView(gemm, (1, 1), step=3).sentence)
    expect(root.locator(".km-sentence")).to_contain_text(f"{a.masked + b.masked} elements masked")
    expect(root.locator(".km-line[data-status]")).to_have_attribute("data-line", "7")
    expect(root.locator(".km-live-tile")).to_have_attribute("data-tile", "sum")
    expect(root.locator(".km-thread.km-busy")).to_have_count(b.busy_threads)

    page.keyboard.press("End")
    root.get_by_role("button", name="All CTAs").click()
    assert boxes(root, "c", "storing") == sorted(
        corners(gemm.steps(n)[-1].accesses[0]) for n in range(4)
    )


def test_lanes_show_the_lines_that_the_launch_recorded(show, gemm):
    root = show(CoverageView(gemm, 3, step=3))
    root.get_by_role("button", name="Lanes").click()
    expect(root.locator(".km-access")).to_have_count(2)
    for access, drawn in zip(
        gemm.steps(3)[3].accesses, root.locator(".km-access").all(), strict=True
    ):
        lines = "all => all.map(line => Number(line.dataset.line))"
        assert drawn.locator(".km-memory-line").evaluate_all(lines) == list(access.lines)
        assert drawn.locator(".km-extra").evaluate_all(lines) == access.extra_lines != []
        expect(drawn.locator(".km-lane.km-masked")).to_have_count(access.lanes.count([None]))


def test_a_grid_fills_slice_by_slice(show, page):
    launch = launched(
        example("volume"), (2, 3, 2), floats(3, 9, 13), poison(3, 9, 13), slices=[0, 1, 3, 4, 5]
    )
    root = show(CoverageView(launch))
    root.get_by_role("button", name="Slices").click()
    expect(root.locator(".km-sentence")).to_contain_text("Slice 5 (y = 2, z = 1) runs 2 CTAs")
    assert share_covered(root, "out", "slice-now") == pytest.approx(1 / 9, 0.01)
    page.keyboard.press("ArrowLeft")
    assert share_covered(root, "out", "slice-now") == pytest.approx(4 / 9, 0.01)
    expect(root.locator(".km-grid .km-never")).to_have_count(1)
    expect(root.locator(".km-finding")).to_contain_text("only 5 of its 6 slices")


def test_a_fault_shows_elements_never_and_twice_stored(show, page):
    kernel = cta.compile(
        f"kernel k(x: tensor<f32>[N]) {{ {COMMENT}\nx[6 * ctx.block.x :+ 8] = 1\n}}"
    )
    with pytest.raises(km.KernelFault) as caught:
        launched(kernel, 2, floats(20))
    root = show(CoverageView(caught.value))
    assert share_covered(root, "x", "twice") == pytest.approx(2 / 20, 0.01)
    assert share_covered(root, "x", "never") == pytest.approx(6 / 20, 0.01)
    expect(root.locator(".km-line[data-status=failed]")).to_have_attribute("data-line", "2")
    expect(root.locator(".km-line").first).to_contain_text(COMMENT)
    assert page.evaluate("window.ran") is None


@pytest.mark.parametrize(("span", "elements"), [(128, 365), (400, 1150)])
def test_it_opens_at_the_cta_and_the_step_of_a_fault(show, span, elements):
    kernel = cta.compile(
        "kernel k(x: tensor<f32>[N], out: tensor<f32>[N]) {\n"
        f"for n in range({span} * ctx.block.x, {span} * (ctx.block.x + 1)) {{\n"
        "out[n] = x[n] + 1.0\n}\n}"
    )
    with pytest.raises(km.KernelFault) as caught:
        launched(kernel, 3, floats(elements), floats(elements))
    step = elements - 2 * span
    assert caught.value.launch.place_of(caught.value.findings[0]) == (2, step)
    view = CoverageView(caught.value)
    assert view.cta == 2
    expect(show(view).locator(".km-clock")).to_contain_text(f"step {step + 1}")
    view.mode = "lanes"
    assert view.figure().axes


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_one_masked_element_and_32_unstored_of_100_000_can_be_seen(show, page, theme):
    kernel = cta.compile(
        "kernel k(x: tensor<f32>[N], out: tensor<f32>[N]) {\n"
        "out[2272 * ctx.block.x :+ 2272] = x[2272 * ctx.block.x - 1 :+ 2272]\n}"
    )
    page.set_viewport_size(PHONE)
    view = CoverageView(launched(kernel, 44, floats(100_000), floats(100_000)))
    assert "1 element masked" in view.sentence
    root = show(view, theme)
    expect(root.locator(".km-finding")).to_contain_text("never stored to 32 of the 100,000")
    assert (contrasts_of(root.locator("[data-tensor=x] .km-overhang")) >= 1.4).sum() >= 100
    assert (contrasts_of(root.locator("[data-tensor=out] .km-never-few")) >= 3).sum() >= 100
    assert [len(axes.lines) for axes in view.figure().axes] == [1, 1]


@pytest.mark.parametrize(("number", "busy"), [(1, 4), (2, 0)])
def test_a_thread_with_nothing_to_store_is_not_busy(show, number, busy):
    view = CoverageView(launched(example("saxpy"), 3, *floats(3, 20), 1), number)
    assert f"; {busy} of " in view.sentence
    expect(show(view).locator(".km-thread.km-busy")).to_have_count(busy)


@pytest.mark.parametrize("mode", ["tiles", "lanes", "slices"])
def test_each_mode_fits_400_pixels_and_has_a_figure(show, page, gemm, mode):
    view = CoverageView(gemm, step=1, mode=mode)
    page.set_viewport_size({"width": 400, "height": 800})
    for part in show(view, "dark").locator("button:visible, svg:visible").all():
        box = part.bounding_box()
        assert 0 <= box["x"] <= box["x"] + box["width"] <= 400
    expect(page.locator(".km-legend")).to_contain_text("stored")
    figure = view.figure()
    assert sum(len(axes.patches) for axes in figure.axes) > 3
    figure.savefig(io.BytesIO(), format="png")


def test_a_large_launch_is_summarised(show):
    n = 40_000
    view = CoverageView(
        launched(example("saxpy"), n // 16, *np.ones((3, n), np.float32), 1), all_ctas=True
    )
    assert len(view._repr_mimebundle_()[0]["text/html"]) < 150_000
    root = show(view)
    assert boxes(root, "out", "storing") == [[0, 0, 0, 1, n]]
    expect(root.locator(".km-notes")).to_contain_text("This launch is large")
    root.get_by_label("CTA", exact=True).fill("1200")
    root.get_by_label("CTA", exact=True).press("Enter")
    expect(root.locator(".km-sentence")).to_contain_text("does not hold that CTA")


def test_what_it_cannot_show_is_refused(show, gemm):
    for arguments, says in (
        ({"cta": 4}, "from 0 to 3"),
        ({"step": 5}, "step"),
        ({"mode": "warps"}, "lanes"),
    ):
        with pytest.raises(ValueError, match=says):
            CoverageView(gemm, **arguments)
    with pytest.raises(TypeError, match="launch"):
        CoverageView(example("gemm"))
    idle = CoverageView(launched(cta.compile("kernel k() {}"), 2))
    expect(show(idle).locator(".km-sentence")).to_have_text(idle.sentence)


def test_in_jupyterlab_a_kernel_supplies_any_cta(lab, page):
    lab.open(
        lab.write(
            "%load_ext komorebi.course",
            f"%%cta\n{(KERNELS / 'saxpy.ph').read_text()}",
            "import numpy as np, komorebi as km\n"
            "from komorebi_widgets import CoverageView\n"
            "CoverageView(saxpy.launch(km.Session(), 2500, *np.ones((3, 40_000), 'f'), 1))",
        )
    )
    lab.run_all()
    number = page.locator(".km-widget").get_by_label("CTA", exact=True)
    number.fill("1200")
    number.press("Enter")
    expect(page.locator(".km-sentence")).to_contain_text(
        "CTA 1200 reads x[19200 :+ 16]", timeout=60_000
    )
    assert lab.tracebacks() == []
