"""Runs axe-core, the accessibility checker, on a Playwright page."""

import subprocess
from functools import cache

from deno import find_deno_bin

# Deno fetches it from the npm registry the first time, and keeps it in its own cache.
PACKAGE = "npm:axe-core@4.14.1"


@cache
def _source():
    script = f'import axe from "{PACKAGE}"; console.log(axe.source)'
    command = [find_deno_bin(), "eval", "--quiet", "--no-config", script]
    return subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout


def violations(page, include="html", exclude=()):
    """A line for each element within the selector `include` that breaks one of axe's rules."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(_source())
    found = page.evaluate(
        "async within => (await axe.run(within, {resultTypes: ['violations']})).violations",
        {"include": [include], "exclude": list(exclude)},
    )
    return [
        f"{rule['id']} at {node['target'][0]}: {node['failureSummary']}"
        for rule in found
        for node in rule["nodes"]
    ]
