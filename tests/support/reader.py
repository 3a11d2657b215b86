"""A reader of the built site, who does in a Playwright page only what a person can."""

from playwright.sync_api import expect

from komorebi.course._checking.catalogue import pages
from komorebi.course._notebook import read_code_cells

PATIENCE = 180_000


class Reader:
    def __init__(self, page, site_url):
        self.page, self.site_url = page, site_url
        self.messages = page.locator(".km-here-messages")
        self.provoked = []  # the errors that a test makes the page throw on purpose
        self.status = page.locator(".km-here-status")

    def open(self, id):
        """A lesson by its number, or a problem."""
        lesson = next(one for one in pages() if one.id == str(id))
        self.originals = read_code_cells(lesson.notebook)
        self.page.goto(f"{self.site_url}lessons/{lesson.path.removesuffix('.ipynb')}.html")
        return self

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def run_here(self):
        self.button("Run here").click()
        self.page.locator(".cm-editor").first.wait_for(timeout=PATIENCE)
        return self

    def cell(self, text):
        """The first cell that has `text` as the course ships it."""
        original = next(cell for cell in self.originals if text in cell.source)
        return Cell(self.page, original)

    def is_told(self, text):
        expect(self.messages).to_contain_text(text, timeout=PATIENCE)

    def download(self, folder):
        with self.page.expect_download() as download:
            self.button("Download answers").click()
        path = folder / download.value.suggested_filename
        download.value.save_as(path)
        return path

    def tick(self, title):
        return self.page.locator(".bd-docs-nav a", has_text=title).locator(".km-tick")


class Cell:
    def __init__(self, page, original):
        self.page, self.original, self.id = page, original.source, original.stored["id"]
        self.node = page.locator(f"#cell-{self.id}")
        self.editor = self.node.locator(".cm-content")
        self.output = self.node.locator(".cell_output")
        self.words = self.node.locator(".km-here-state")

    def button(self, name):
        return self.node.get_by_role("button", name=name, exact=True)

    def write(self, text):
        self.editor.focus()
        self.page.keyboard.press("Control+a")
        self.page.keyboard.insert_text(text)
        return self

    def holds(self, text):
        self.editor.scroll_into_view_if_needed()  # an editor draws only the lines near the screen
        expect(self.editor.locator(".cm-line")).to_have_text(text.split("\n"))

    def start(self):
        self.editor.press("Shift+Enter")
        return self

    def ends(self, state="done"):
        resting = '[data-state]:not([data-state="waiting"], [data-state="running"])'
        self.page.wait_for_function(
            "([id, resting]) => document.getElementById(id).matches(resting)",
            arg=[f"cell-{self.id}", resting],
            timeout=PATIENCE,
        )
        failures = self.page.locator('[data-state="failed"] .cell_output, .km-here-message')
        assert self.node.get_attribute("data-state") == state, failures.all_inner_texts()
        return self

    def run(self, state="done"):
        return self.start().ends(state)
