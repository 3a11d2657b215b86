"""The one comment stripper, against clang's preprocessor and through its callers."""

import random
import subprocess
import sys

import pytest

import komorebi as km
from komorebi._base.cpp_text import without_comments

PIECES = [
    *("a", "R", "u8", "xR", "1'000", "0x1'f'f", "1.5'5", "; ", " / ", " * ", "\n"),
    *(r'"//"', r'"/*"', r'"\""', r'"\\"', '"\'"', "'\"'", r"'\''", r"'\\'", " u8'/'", "'//'"),
    *(' R"(")//)"', ' LR"x(\n)"/*)x"', ' R"(\\)"', ' xR"("', ' R"()\\\n"//)"'),
    *("/**/", "/*/ ' */", '/* " \n // */', "/***/", "// '\n", '// " /*\n', "// \\\n b\n"),
]


def test_it_leaves_what_clang_leaves():
    rng = random.Random(1)

    def spliced(piece):
        at = rng.randrange(len(piece))
        keeps_whole = 'R"' in piece or "\\" in piece or rng.random() < 0.7
        return piece if keeps_whole else f"{piece[:at]}\\\n{piece[at:]}"

    # A space keeps a literal's quote apart from the letters and digits on either side.
    source = "".join(
        spliced(piece) + " " * (piece[-1] not in "/\n") for piece in rng.choices(PIECES, k=3000)
    )
    clang = [sys.executable, "-m", "ziglang", "clang", "-E", "-P", "-w", "-xc++", "-std=c++20", "-"]
    done = subprocess.run(clang, input=source, capture_output=True, text=True, check=True)
    assert "".join(without_comments(source).split()) == "".join(done.stdout.split())


@pytest.mark.parametrize("start", ["/*", '"\\', "'", 'R"x(', "1'", "/\\\n", "a\\ "])
def test_what_is_left_open_is_scanned_once(start):
    """A search that started afresh at each would take hours."""
    assert len(without_comments(start * 200_000)) <= len(start) * 200_000


def test_headers_are_read_past_their_literals(tmp_path):
    (header := tmp_path / "handlers.h").write_text("""
        constexpr char quote = '"'; constexpr uint32_t kHandlerOne = 1; // "
        auto text = R"(" constexpr uint32_t kHandlerQuoted = 9; struct Args { uint32_t no; };)";
        constexpr uint32_t kLarge = 1'000; /* ' constexpr uint32_t kHandlerOld = 8; */
        struct Args { const char* url = "a://}"; uint32_t first; // \\
            uint32_t continued;
            uint32_t last; };
        constexpr uint32_t kHandlerTwo = kLarge - 998;""")
    assert km.abi.struct_fields(header, "Args") == ["first", "last"]
    program = km.Program("test", tmp_path, handlers=header)
    assert (program.handler("one"), program.handler("two")) == (1, 2)
    with pytest.raises(KeyError, match=r"it has 'one', 'two'\"$"):
        program.handler("quoted")
