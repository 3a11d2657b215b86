import pytest


@pytest.fixture
def show(page, tmp_path):
    """Opens a view's HTML from a file, as the book does, and returns its root."""

    def show(view, theme="light"):
        html = view._repr_mimebundle_()[0]["text/html"]
        file = tmp_path / "view.html"
        file.write_text(f'<!doctype html><html data-theme="{theme}"><body>{html}', "utf-8")
        page.goto(file.as_uri())
        page.locator(".km-widget svg").first.wait_for()
        return page.locator(".km-widget")

    yield show
    assert page.errors == []
    assert [url for url in page.urls if not url.startswith(("file:", "data:", "blob:"))] == []
