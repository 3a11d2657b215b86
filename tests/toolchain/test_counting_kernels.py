"""The benchmark of the wheel's kernels, on a small wheel whose verdicts are known."""

import json

from benchmarks.wheel_kernels.__main__ import main

KERNELS = {
    "values/reader.cpp": """
        constexpr uint32_t width = get_compile_time_arg_val(0), unused = 0;
        constexpr uint32_t block = get_arg(args::block);
        static_assert(block > 4 && block % 4 == 0);
        constexpr auto from = TensorAccessorArgs<1>();
        cb_push_back(dfb::in, get_arg(args::tiles) + FROM_THE_HOST);""",
    "lacking/reader.cpp": "riscv_wait(ONLY_IN_TT_METAL);",
    "unlinked/writer.cpp": "void undefined(); undefined();",
    "impossible/reader.cpp": "static_assert(get_compile_time_arg_val(0) == 987654);",
    "pack/compute.cpp": "#ifdef TRISC_PACK\nonly_on_pack();\n#endif",
    "ccl/reader.cpp": "",
    "quasar/reader.cpp": "",
}


def test_only_what_builds_is_counted(tmp_path, monkeypatch, capsys):
    files = {
        f"ttnn/cpp/ttnn/operations/{name}": f"void kernel_main() {{\n{body}\n}}"
        for name, body in KERNELS.items()
    }
    files["tt_metal/real.h"] = "#define ONLY_IN_TT_METAL 1\nvoid only_on_pack();"
    for name, text in files.items():
        (tmp_path / "ttnn" / name).parent.mkdir(parents=True)
        (tmp_path / "ttnn" / name).write_text(text)
    monkeypatch.setenv("KM_TTNN_DIR", str(tmp_path))
    main(["--kept", str(tmp_path / "kept.json"), "--jobs", "1", "--depth", "load"])

    assert "1 of 5 kernels compile" in capsys.readouterr().out
    kept = json.loads((tmp_path / "kept.json").read_text())
    assert {name.split("/")[1]: [*one["ours"]] for name, one in kept.items()} == {
        "values": [],
        "lacking": ["ONLY_IN_TT_METAL"],
        "unlinked": ["undefined"],
        "impossible": [],
        "pack": ["only_on_pack"],
    }
    assert kept["operations/impossible/reader.cpp"]["host"]
    assert kept["operations/values/reader.cpp"]["guess"]["at_run_time"] == ["tiles"]
