"""Keeps every page working with no kernel and no network."""

from typing import Any

from sphinx.application import Sphinx
from sphinx.util import logging

logger = logging.getLogger(__name__)
AFTER_OTHER_EXTENSIONS = 900


def needs_kernel(asset: Any) -> bool:
    """Thebe, and the stock widgets' saved state: our views carry their own data."""
    attributes = getattr(asset, "attributes", {})
    return (
        "sphinx-thebe" in str(getattr(asset, "filename", asset))
        or "THEBE_JS_URL" in attributes.get("body", "")
        or "widget-state" in attributes.get("type", "")
    )


def prune_assets(app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any) -> None:
    for kind in ("script_files", "css_files"):
        context[kind] = [asset for asset in context[kind] if not needs_kernel(asset)]
        for asset in context[kind]:
            address = str(getattr(asset, "filename", asset))
            if "://" in address:
                logger.warning("the book must work offline, but needs %s", address, location=page)


def setup(app: Sphinx) -> None:
    app.connect("html-page-context", prune_assets, priority=AFTER_OTHER_EXTENSIONS)
