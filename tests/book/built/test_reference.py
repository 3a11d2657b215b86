"""The generated reference pages leave nothing out."""

import importlib
import inspect
import pkgutil
import re
import subprocess
import sys
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

import komorebi
from komorebi._base import rules
from support.book import built

FOUND = pkgutil.walk_packages(komorebi.__path__, "komorebi.")
MODULES = ["komorebi", "komorebi_widgets", *(one.name for one in FOUND if "._" not in one.name)]


def article(name):
    html = built(f"book/reference/{name}.html").read_text("utf-8")
    return BeautifulSoup(html, "html.parser").find("article")


@pytest.fixture(scope="module")
def entries():
    """What the book says under each dotted name."""
    pages = [article("host"), article("modules")]
    found = {
        term["id"]: term.find_next_sibling("dd")
        for page in pages
        for term in page.select("dl.py > dt[id]")
    }
    for page in pages:
        for anchor in page.select("[id^=module-]"):
            section = anchor if anchor.name == "section" else anchor.find_parent("section")
            found[anchor["id"].removeprefix("module-")] = section
    return found


def is_described(name, entries):
    """It has an entry with words in it, or its owner's entry names it."""
    if name in entries:
        return bool(entries[name].get_text(strip=True))
    owner, _, member = name.rpartition(".")
    mentions = entries[owner].select("code") if owner in entries else []
    return any(re.match(rf"{member}\b", code.get_text()) for code in mentions)


def public_names(module):
    for name in getattr(module, "__all__", ()):
        value = getattr(module, name)
        if inspect.ismodule(value) or (module is not komorebi and name == "Session"):
            continue
        yield f"{module.__name__}.{name}"
        if inspect.isclass(value):
            members = {*vars(value), *inspect.get_annotations(value)}
            yield from (f"{module.__name__}.{name}.{one}" for one in members if one[0] != "_")


@pytest.mark.parametrize("name", MODULES)
def test_every_public_name_is_described(entries, name):
    module = importlib.import_module(name)
    assert hasattr(module, "__all__") or hasattr(module, "__path__"), "what is public here?"
    assert [one for one in public_names(module) if not is_described(one, entries)] == []


def kmr_help(*command):
    call = [Path(sys.executable).with_name("kmr"), *command, "--help"]
    return subprocess.run(call, capture_output=True, text=True, check=True).stdout


def test_every_command_and_flag_of_kmr_is_described():
    page = article("kmr")
    commands = [[name] for name in re.findall(r"^    (\w+)  ", kmr_help(), re.M)]
    assert ["grade"] in commands
    while commands:
        command = commands.pop()
        text = kmr_help(*command)
        section = page.find("section", id="-".join(["kmr", *command]))
        commands += [[*command, name] for name in re.findall(r"^    (\w+)  ", text, re.M)]
        flags = set(re.findall(r"--[a-z-]+", text.partition("\n\n")[0]))
        assert flags <= set(re.findall(r"--[a-z-]+", " ".join(map(str, section.select("dt")))))
    assert [term.text for term in page.select("dt") if not term.find_next("dd").text.strip()] == []


def test_every_rule_links_to_its_lesson():
    terms = {term.code.text: term.a["href"] for term in article("rules").select("dt")}
    assert terms.keys() == rules.table().keys()
    for rule in rules.table().values():
        assert f"/lessons/{rule.lesson:02}_" in terms[rule.id]
