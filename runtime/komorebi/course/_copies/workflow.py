"""The GitHub Actions workflow that a learner's copy carries."""

import json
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
        with:
          python-version: "3.12"
      - name: Install the course
        run: |
          source=${{COURSE_SOURCE:-$EXPORTED_FROM}}
          : "${{source:?set the repository variable COURSE_SOURCE to the address of the course}}"
          pin=$(mktemp)
          echo "komorebi-course=={version}" > "$pin"
          python -m pip install --constraint "$pin" "$source"
      - name: Grade
        run: kmr grade . --lessons {lessons}
"""


def workflow(lessons: Sequence[int]) -> str:
    listed = ",".join(map(str, lessons))
    return _TEMPLATE.format(source=course_source(), version=course_version(), lessons=listed)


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


def _git(root: Path, *arguments: str) -> str:
    if not (root / ".git").exists():
        return ""
    try:
        done = subprocess.run(["git", "-C", root, *arguments], capture_output=True, text=True)
    except OSError:
        return ""
    return "" if done.returncode else done.stdout.strip()
