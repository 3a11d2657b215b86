"""The GitHub Actions workflow that a learner's copy carries."""

import hashlib
import json
import os
import re
import subprocess
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path
from urllib.parse import quote

from komorebi.course._checking.catalogue import checkout, course_version

WORKFLOW = ".github/workflows/grade.yml"

_TEMPLATE = """\
name: Grade
on: [push, workflow_dispatch]
permissions:
  contents: read
jobs:
  grade:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    env:
      # Where pip finds the course. A repository variable COURSE_SOURCE takes precedence.
      EXPORTED_FROM: "{source}"
      COURSE_SOURCE: ${{{{ vars.COURSE_SOURCE }}}}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        id: python
        with:
          python-version: "3.12"
      - name: Look for the built course
        uses: actions/cache/restore@v5
        id: built
        with:
          path: ~/course
          key: course-{key}-${{{{ runner.arch }}}}-${{{{ steps.python.outputs.python-version }}}}-${{{{ vars.COURSE_SOURCE }}}}
      - name: Install the course
        if: steps.built.outputs.cache-hit != 'true'
        run: |
          source=${{COURSE_SOURCE:-$EXPORTED_FROM}}
          : "${{source:?set the repository variable COURSE_SOURCE to the address of the course}}"
          pin=$(mktemp)
          echo "komorebi-course=={version}" > "$pin"
          python -m venv ~/course
          ~/course/bin/python -m pip install --constraint "$pin" "$source"
      # Before the grading, as a job that has failed would save nothing.
      - name: Keep the built course
        if: steps.built.outputs.cache-hit != 'true'
        uses: actions/cache/save@v5
        with:
          path: ~/course
          key: ${{{{ steps.built.outputs.cache-primary-key }}}}
      - name: Grade
        run: PATH="$HOME/course/bin:$PATH" kmr grade . --lessons {lessons}
"""  # noqa: E501


def workflow(selection: Sequence[str]) -> str:
    source, version = course_source(), course_version()
    key = f"{version}-{hashlib.sha256(source.encode()).hexdigest()[:16]}"
    return _TEMPLATE.format(source=source, version=version, key=key, lessons=",".join(selection))


def course_source() -> str:
    """The address from which pip can install this very course, or "" if that is not known."""
    origin = json.loads(
        metadata.distribution("komorebi-course").read_text("direct_url.json") or "{}"
    )
    address: str = origin.get("url", "")
    if "vcs_info" in origin:
        address = f"git+{address}@{origin['vcs_info']['commit_id']}"
    elif (root := checkout()) and (commit := _git(root, "rev-parse", "HEAD")):
        remote = re.sub(
            r"^git@([\w.-]+):", r"https://\1/", _git(root, "remote", "get-url", "origin")
        )
        address = f"git+{remote if remote.startswith('https://') else root.as_uri()}@{commit}"
    # The copy is handed to other people, so a password or token in the address must go.
    address = re.sub(r"(?<=://)[^/]*@", "", address).partition("?")[0]
    return quote(address, safe="%/:@+")


def checkout_archive() -> bytes:
    """The last commit of the checkout that this course runs from, as a .tar.gz, if there is one."""
    root = checkout()
    return (
        _git_bytes(root, "archive", "--format=tar.gz", "--prefix=course/", "HEAD") if root else b""
    )


def _git(root: Path, *arguments: str) -> str:
    return os.fsdecode(_git_bytes(root, *arguments)).strip()


def _git_bytes(root: Path, *arguments: str) -> bytes:
    if not (root / ".git").exists():
        return b""
    try:
        done = subprocess.run(["git", "-C", root, *arguments], capture_output=True)
    except OSError:
        return b""
    return b"" if done.returncode else done.stdout
