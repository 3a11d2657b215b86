"""Whatever the virtual card lacks of tt-metal says so, and only where a kernel uses it."""

import pytest

import komorebi as km

LACKS = "is not on the virtual card"
COMMON = '#include "api/compute/tilize.h"'


def refusal_of(bench, role, above, body):
    with pytest.raises(km.ProgramError) as caught:
        bench.launch(**{role: f"{above}\nvoid kernel_main() {{\n{body}\n}}\n"})
    return str(caught.value)


@pytest.mark.parametrize(
    ("role", "above", "body", "says"),
    [
        ("reader", "", "SocketSenderInterface* to;", f"`SocketSenderInterface` {LACKS}"),
        ("reader", "", "ckernel::invalidate_data_cache();", 'add #include "ckernel.h"'),
        ("reader", "", "auto at = MEM_MAILBOX_BASE;", f"`MEM_MAILBOX_BASE` {LACKS}"),
        ("reader", "", "auto which = DataFormat::testMan7;", f"`DataFormat::testMan7` {LACKS}"),
        ("reader", "", "experimental::remote_cb_wait_front(0, 1);", LACKS),
        ("writer", '#include "ckernel.h"', "ckernel::mailbox_read(1);", "has no mailboxes"),
        ("compute", COMMON, "MATH(TTI_ZEROSRC(0, 0, 1, 1));", f"`TTI_ZEROSRC` {LACKS}"),
        ("compute", COMMON, "ckernel::cfg_write(0, 0);", f"`ckernel::cfg_write` {LACKS}"),
        ("compute", COMMON, "auto mode = StochRndType::All;", f"`StochRndType` {LACKS}"),
        ("compute", COMMON, "unpack_tilizeA_B_block<true>(0, 1, 1, 0);", f"B_block` {LACKS}"),
        ("compute", COMMON, "enable_fp32_dest_acc();", f"`enable_fp32_dest_acc` {LACKS}"),
        ("compute", COMMON, "llk_pack_reduce_mask_clear();", "for use inside PACK(())"),
        ("compute", COMMON, "auto format = pack_dst_format[16];", "only pack has this table"),
    ],
)
def test_a_name_is_explained_at_its_line(bench, role, above, body, says):
    message = refusal_of(bench, role, above, body)
    assert f"{role}.cpp:3:" in message
    assert says in message
    assert "did you mean" not in message


@pytest.mark.parametrize("header", ["cpack_common.h", "api/compute/experimental/2_0/pack.h"])
def test_a_header_is_not_taken_for_another(bench, header):
    message = refusal_of(bench, "compute", f'#include "{header}"', "")
    assert LACKS in message
    assert "Did you mean" not in message


@pytest.mark.parametrize(
    "body", ["int tile_count = num_tiles;", "struct { int a; } s; s.get_id();"]
)
def test_a_learners_own_name_is_left_to_the_compiler(bench, body):
    assert LACKS not in refusal_of(bench, "reader", "", body)


def test_a_lacking_call_may_be_mentioned(bench):
    source = f"""{COMMON}
        inline void never_called() {{ unpack_tilizeA_B_uninit(0); }}
        inline void perhaps(bool wanted) {{ if (wanted) enable_fp32_dest_acc(); }}
        void kernel_main() {{ perhaps(false); }}"""
    assert bench.launch(compute=source).findings == []


def test_compile_time_arguments_have_an_arrays_ends(bench):
    body = """constexpr auto& words = kernel_compile_time_args;
        static_assert(words.front() == 5 && words.back() == 7 && !words.empty());"""
    assert bench.launch(reader=body, compile_args={"reader": [5, 6, 7]}).findings == []


def test_a_function_may_have_its_own_m_pi(bench):
    source = """#include <cmath>
        static_assert(M_PI > 3.14 && M_PI < 3.15);
        void kernel_main() { constexpr float M_PI = 3; static_assert(M_PI == 3); }"""
    assert bench.launch(reader=source).findings == []


def test_all_three_cpus_may_reset_the_vector_units_settings(bench):
    source = f"""{COMMON}
        #include "ckernel_sfpu.h"
        void kernel_main() {{ compute_kernel_hw_startup(0, 1); sfpu::_init_sfpu_config_reg(); }}"""
    assert bench.launch(compute=source).findings == []
