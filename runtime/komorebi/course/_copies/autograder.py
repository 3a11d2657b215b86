"""The zip that Gradescope builds an autograder from."""

import io
import shlex
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from komorebi.course._checking.catalogue import course_version
from komorebi.course._copies.workflow import checkout_archive, course_source
from komorebi.course._errors import WrongCall

_SETUP = """\
#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the autograder's image.
set -euo pipefail
cd "$(dirname "$0")"
course={course}

suits() {{ "$1" -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 11))' 2> /dev/null; }}
python=python3
if ! suits python3 || ! hash bwrap {tools} 2> /dev/null; then
    export DEBIAN_FRONTEND=noninteractive
    apt-get update
    apt-get install --yes bubblewrap {tools} python3-dev python3-venv
    if ! suits python3; then  # as on Ubuntu 22.04
        apt-get install --yes python3.11-dev python3.11-venv
        python=python3.11
    fi
fi

"$python" -m venv ../course
echo "komorebi-course=={version}" > pin.txt
../course/bin/python -m pip install --constraint pin.txt "$course"

# Python answers run as the user nobody, who must not read the solutions or the checks.
chmod go= . ../course/lib/python*/site-packages/komorebi
../course/bin/kmr doctor
"""

_RUN = """\
#!/usr/bin/env bash
# Gradescope runs this in /autograder, for each submission.
set -euo pipefail
mkdir -p results
chmod go= results
rm -f results/results.json
# It exits with 1 if an exercise does not pass, which is no fault of the autograder's.
course/bin/kmr grade submission --gradescope results/results.json {options} ||
    test -s results/results.json
"""


def bundle(options: Sequence[str], private: Path | None, course: str | None) -> bytes:
    """`options` are for `kmr grade`. `course` is a package's file or an address, if not our own."""
    address, files = _course(course)
    if private:
        options = [*options, "--exercises", "source/exercises"]
        files.update(_files_in(private))
    tools = [] if address.endswith(".whl") else ["g++", "git", "make"]  # a wheel is built already
    scripts = {
        "setup.sh": _SETUP.format(
            course=shlex.quote(address),
            version=course_version(),
            tools=" ".join(tools),
        ),
        "run_autograder": _RUN.format(options=shlex.join(options)),
    }
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, data in ({name: text.encode() for name, text in scripts.items()} | files).items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if name in scripts else 0o100644) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _course(given: str | None) -> tuple[str, dict[str, bytes]]:
    """What pip is to install, and the file that goes into the zip for that, if any."""
    if given is None and (archive := checkout_archive()):
        return "./course.tar.gz", {"course.tar.gz": archive}
    source = course_source() if given is None else given
    if source.startswith(("https://", "git+https://")):
        return source, {}
    package = Path(url2pathname(urlsplit(source).path) if source.startswith("file:") else source)
    if package.is_file() and package.name.endswith((".whl", ".tar.gz")):
        return f"./{package.name}", {package.name: package.read_bytes()}
    raise WrongCall(
        f"Gradescope cannot install the course from {source or 'where this one came from'}: give "
        "--course its wheel for Linux, its .tar.gz, or an https address that pip can install"
    )


def _files_in(private: Path) -> Iterator[tuple[str, bytes]]:
    for path in sorted(private.rglob("*")):
        parts = path.relative_to(private).parts
        if path.is_file() and not any(part[0] == "." or part == "__pycache__" for part in parts):
            yield "/".join(["exercises", *parts]), path.read_bytes()
