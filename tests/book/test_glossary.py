import re

import nbformat

from support.book import ROOT

GLOSSARY = (ROOT / "book/glossary.md").read_text("utf-8")
ENTRIES = dict(re.findall(r"^(\w.*)\n((?:  .*\n)+)", GLOSSARY, re.M))


def prose(notebook):
    cells = nbformat.read(ROOT / "book" / notebook, 4).cells
    text = " ".join(cell.source for cell in cells if cell.cell_type == "markdown")
    return " ".join(text.replace("*", "").lower().split())


def test_terms_are_in_order():
    assert len(ENTRIES) > 50
    assert list(ENTRIES) == sorted(ENTRIES, key=str.lower)


def test_each_term_links_to_lessons_that_use_it():
    for term, meaning in ENTRIES.items():
        links = re.findall(r"\[(?:[Ll]esson|Problem) (\d+)\]\((.+?)\)", meaning)
        assert links, term
        for number, notebook in links:
            assert f"/{int(number):02}_" in notebook, term
            assert term.lower() in prose(notebook), f"lesson {number} does not say {term!r}"
