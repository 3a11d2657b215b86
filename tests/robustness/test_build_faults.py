"""A damaged cache, a full disk, a crowd of processes, and images that make no sense."""

import os
import shutil
import subprocess

import pytest

import komorebi as km
from komorebi._toolchain import cache as disk_cache
from support import children
from support.fuzz import damaged, rounds

ANSWERS = """
#include "komorebi/device/km_worker.hpp"
volatile uint32_t answer = 42;
void kernel_main() {
    km::Writer writer;
    writer.run([&](const km_command_t&) { writer.result(answer); return true; });
}
"""
ASK = """
    def ask():
        run = km.Session().load(km.Program("test", {"writer": "writer.cpp"}))
        print(run.wait(run.submit(1, (0, 1), result=True)).result)
        return run
"""


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """An empty cache on disk, and none in memory."""

    class Forgetful(dict):
        def get(self, key):
            return None

    monkeypatch.setenv("KM_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr("komorebi._toolchain.build._remembered", Forgetful())
    return tmp_path / "cache" / "kernels"


def test_a_damaged_entry_is_built_again(bench, cache):
    bench.command(writer=ANSWERS.replace("42", "43"))
    (entry,) = cache.iterdir()
    another = entry.read_bytes()
    entry.unlink()
    bench.command(writer=ANSWERS)
    (entry,) = cache.iterdir()
    whole = entry.read_bytes()
    for damage in (
        entry.touch,
        lambda: entry.write_bytes(whole[:-1]),
        lambda: entry.write_bytes(whole[:999] + bytes([whole[999] ^ 4]) + whole[1000:]),
        lambda: disk_cache.store(entry.name, b"no image"),
        lambda: entry.write_bytes(another),
        lambda: (entry.touch(), os.truncate(entry, 1 << 36)),
        lambda: (entry / "inner").mkdir(parents=True),
        lambda: os.mkfifo(entry),
        lambda: entry.symlink_to(entry),
        lambda: entry.symlink_to("/dev/zero"),
    ):
        entry.unlink()
        damage()
        assert bench.command(writer=ANSWERS)[1].result == 42
        assert list(cache.iterdir()) == [entry]
        assert entry.read_bytes() == whole
    shutil.rmtree(cache)
    cache.write_text("in the folder's way")
    assert bench.command(writer=ANSWERS)[1].result == 42


@pytest.mark.parametrize("role", ["kernel", "thread"])
def test_damaged_images(x280, cache, monkeypatch, role):
    """Their checksums are made good, so that the damage reaches the loader and the card."""
    program = x280.program("*(volatile int*)8 = 1;", reader="*km::l1(8) = 1;", writer=None)
    x280.session.load(program)
    stored = {path.name: disk_cache.fetch(path.name) for path in cache.iterdir()}
    width, linked = (2 if role == "thread" else 1), 2  # as an ELF header numbers them
    ((key, whole),) = (
        (key, elf) for key, elf in stored.items() if (elf[4], elf[16]) == (width, linked)
    )
    if role == "kernel":
        program = km.Program("test", {"reader": x280.folder / "reader.cpp"}, program.buffers)

    def refuse(*arguments, **keywords):
        raise OSError("refused")

    monkeypatch.setattr(subprocess, "Popen", refuse)  # building it again is no news, and slow
    endings = set()
    for rng in rounds(100):
        # The headers are at the two ends.
        first, last = rng.choice([(0, 128), (len(whole) - 700, len(whole)), (0, len(whole))])
        image = whole[:first] + damaged(rng, whole[first:last]) + whole[last:]
        disk_cache.store(key, image)
        try:
            run = x280.session.load(program, deadline=0.001, wait=0.0001)
            run.submit(1, (0, 1))
            run.stop()
        except km.KomorebiError as error:
            endings.add(type(error).__name__)
            assert error.trace is not None or isinstance(error, km.ProgramError)  # noqa: PT017
    assert endings >= {"KernelFault", "CompilerFailed"}


@pytest.mark.parametrize(
    "attribute", ['section("mine")', 'section(".l1_data")', "aligned(1024)", "weak"]
)
def test_a_global_keeps_its_value_in_any_section(bench, attribute):
    source = ANSWERS.replace("volatile", f"__attribute__(({attribute})) volatile")
    source = source.replace("void kernel", '__attribute__((section("code"))) void kernel')
    assert bench.command(writer=source)[1].result == 42


def test_so_does_a_threads(x280):
    main = """
        __attribute__((section("mine"))) volatile int variable = 40;
        __attribute__((section("constants"))) const int table[] = {1, 2};
        __attribute__((section("code"), noinline)) int sum(int i) { return variable++ + table[i]; }
        ---
        RESULT(sum(kmx_cluster() > 0));"""
    assert x280.words(main) == [42]


def test_a_fault_is_reported_without_debugging_information(bench):
    with pytest.raises(km.KernelFault, match="null"):
        bench.launch(
            reader="""
                asm(".section .debug_info, \\"\\", @progbits; .word -1, 7, 7; .text");
                ---
                *km::l1(0) = 1;"""
        )


def test_twenty_processes_compile_at_once(tmp_path):
    (tmp_path / "writer.cpp").write_text(ANSWERS)
    # Forked, which spares twenty imports.
    script = f"""{ASK}
    import multiprocessing
    forking = multiprocessing.get_context("fork")
    together = forking.Barrier(20)
    crowd = [forking.Process(target=lambda: (together.wait(), ask())) for _ in range(20)]
    for step in ("start", "join"):
        for process in crowd:
            getattr(process, step)()
    """
    output = children.output_of(children.start(script, tmp_path, KM_CACHE_DIR=tmp_path))
    assert "".join(output.split()) == "42" * 20
    assert len(list((tmp_path / "kernels").iterdir())) == 1


def test_a_full_disk(tmp_path):
    (tmp_path / "writer.cpp").write_text(ANSWERS)
    (disk := tmp_path / "disk").mkdir()
    small_disk = ["bwrap", "--dev-bind", "/", "/", "--size", "1000000", "--tmpfs", disk]
    if not shutil.which("bwrap") or subprocess.run([*small_disk, "true"]).returncode:
        pytest.skip("needs bubblewrap 0.7 or later")
    script = f"""{ASK}
    import contextlib, os, tempfile
    disk = pathlib.Path("disk")
    (disk / "old.trace").write_text("kept")
    with contextlib.suppress(OSError):
        (disk / "filler").write_bytes(bytes(2_000_000))

    trace = ask().trace()
    for save in (trace.save, trace.to_perfetto):
        try:
            save("disk/old.trace")
        except OSError as error:
            print(error)
    print((disk / "old.trace").read_text(), *sorted(p.name for p in disk.rglob("*") if p.is_file()))

    tempfile.tempdir = str(disk.absolute())
    source = pathlib.Path("writer.cpp")
    source.write_text(source.read_text().replace("42", "43"))
    for room in (0, 8192, 16384, 900_000):
        os.truncate(disk / "filler", (disk / "filler").stat().st_size - room)
        try:
            ask()
            break
        except km.ProgramError as error:
            print(error)
    """
    child = children.start(script, tmp_path, small_disk, KM_CACHE_DIR=disk)
    answer, *saves, files = (lines := children.output_of(child).splitlines())[:4]
    assert (answer, files) == ("42", "kept filler old.trace")
    assert saves == [f"[Errno 28] No space left on device: '{disk}/old.trace'"] * 2
    *refusals, answer = lines[4:]
    assert (answer, len(set(refusals))) == ("43", 1)
    assert f"the temporary folder {disk} is full" in refusals[0]
