"""What a Python without processes needs: late imports, one compiler, and a cache that travels."""

import shutil
import subprocess
from importlib import metadata

import pytest

import komorebi as km
from komorebi._toolchain import build, tools
from support import children


def test_a_notebook_imports_no_processes_until_it_compiles(tmp_path):
    (tmp_path / "spy.py").write_text("""
import builtins
asked, plain = set(), builtins.__import__
def spying(name, globals=None, *rest, **named):
    if (globals or {}).get("__name__", "").startswith("komorebi"):
        asked.add(name.partition(".")[0])
    return plain(name, globals, *rest, **named)
builtins.__import__ = spying
""")
    script = """
    for name in [name for name in sys.modules if name.startswith("komorebi")]:
        if name != "komorebi._card":
            del sys.modules[name]
    import spy
    from IPython import InteractiveShell
    shell = InteractiveShell.instance()
    for cell in (
        "import komorebi as km, komorebi.cta, komorebi.engines.graph; session = km.Session()",
        "from komorebi_widgets import *",
        "%load_ext komorebi.course",
        "%%kernel reader.cpp\\nvoid kernel_main() {}",
        "%%exercise 14.1\\n// not yet",
        "print('before', sorted(spy.asked & {'subprocess', 'resource', 'multiprocessing'}))",
        "from komorebi.course import cells",
        "session.launch(km.Program('p', {'reader': cells / 'reader.cpp'}), 1);",
        "print('after', sorted(spy.asked & {'subprocess', 'resource'}))",
    ):
        shell.run_cell("import spy")
        shell.run_cell(cell).raise_error()
    """
    output = children.output_of(children.start(script, tmp_path, IPYTHONDIR=tmp_path))
    assert "before []\n" in output
    assert "after ['resource', 'subprocess']\n" in output


class Counting:
    """A compiler that is not the native one. It works only when it is waited for."""

    def __init__(self, native):
        self.native, self.version, self.library = native, native.version, native.library
        self.started = []

    def start(self, arguments, folder):
        self.started.append(arguments[0])
        native = self.native

        class Task:
            def wait(self, source):
                return native.start(arguments, folder).wait(source)

            def end(self):
                pass

        return Task()


@pytest.fixture
def compiler(tmp_path, monkeypatch):
    """With an empty cache."""
    counting = Counting(tools.compiler())
    monkeypatch.setattr(tools, "compiler", lambda: counting)
    monkeypatch.setattr(build, "_remembered", {})
    monkeypatch.setenv("KM_CACHE_DIR", str(tmp_path / "cache"))
    yield counting
    tools.identity.cache_clear()


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Moves to another installation of the package, and returns its support library."""

    def again(name):
        include = shutil.copytree(tools.INCLUDE, tmp_path / name / "include")
        library = tmp_path / name / "support.a"
        shutil.copy(tools._SUPPORT_LIBRARY, library)
        monkeypatch.setattr(tools, "INCLUDE", include)
        monkeypatch.setattr(tools, "_SUPPORT_LIBRARY", library)
        tools.identity.cache_clear()
        return library

    return again


def faulty_lines(folder, role, order=("first", "second")):
    """Runs a program whose mistake is in the header `poke.h`, which two include paths have."""
    for name, lines in (("first", 1), ("second", 2)):
        (folder / name).mkdir(parents=True, exist_ok=True)
        poke = "static inline void poke(void) { *(volatile int*)8 = 1; }"
        (folder / name / "poke.h").write_text("\n" * (lines - 1) + poke)
    paths = [folder / name for name in order]
    body = "poke();" if role == "kernel" else ""
    (folder / "reader.cpp").write_text(f'#include "poke.h"\nvoid kernel_main() {{ {body} }}')
    (folder / "thread.c").write_text('#include "poke.h"\nint kmx_main(int c) { poke(); return 0; }')
    program = km.Program("test", {"reader": folder / "reader.cpp"}, include_paths=paths)
    if role == "thread":
        program.thread(
            clusters=[1], sources=[folder / "thread.c"], includes=paths, regions={"out": 64}
        )
    with km.Session(backend="virtual") as session, pytest.raises(km.KomorebiError) as caught:
        session.load(program).stop()
    return [str(finding.where) for finding in caught.value.findings]


@pytest.mark.parametrize("role", ["kernel", "thread"])
def test_an_entry_serves_wherever_things_are_installed(tmp_path, compiler, install, role):
    assert faulty_lines(tmp_path / "here", role) == [f"{tmp_path}/here/first/poke.h:1"]
    assert set(compiler.started) == {"clang", "ld.lld"}
    compiler.started.clear()
    install("another machine")
    assert faulty_lines(tmp_path / "there", role) == [f"{tmp_path}/there/first/poke.h:1"]
    assert compiler.started == []
    swapped = faulty_lines(tmp_path / "there", role, ("second", "first"))
    assert swapped == [f"{tmp_path}/there/second/poke.h:2"]


def test_a_key_covers_the_support_library_and_the_compilers_version(tmp_path, compiler, install):
    def builds():
        compiler.started.clear()
        tools.identity.cache_clear()
        faulty_lines(tmp_path, "kernel")
        return bool(compiler.started)

    assert metadata.version("ziglang") in compiler.version
    library = install("copy")
    assert [builds(), builds()] == [True, False]
    library.write_bytes(library.read_bytes().replace(b"clang version", b"Clang version"))
    assert builds()
    compiler.version += ".1"
    assert builds()


def test_the_support_library_has_nothing_of_the_build_that_made_it():
    command = [tools.compiler().library.parent / "zig", "ar", "tv", tools._SUPPORT_LIBRARY]
    members = subprocess.check_output(command, text=True, env={"TZ": "UTC"}).splitlines()
    assert [member.split()[-2:] for member in members] == [
        ["1970", "atomics.o"],
        ["1970", "divide.o"],
        ["1970", "zig_rt_zcu.o"],
    ]
