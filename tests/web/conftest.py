from urllib.parse import urljoin

import pytest

from support.reader import Reader
from support.site import SITE, served


@pytest.fixture(scope="session")
def site():
    if not (SITE / "python/kernel.json").is_file():
        pytest.fail(f"{SITE} has no kernel: run `make web` first", pytrace=False)
    return SITE


@pytest.fixture(scope="session")
def site_url(site):
    with served(site) as url:
        yield url


@pytest.fixture
def reader(page, site_url):
    """Fails the test if a page or its worker asked any other site for anything, or threw."""
    asked, thrown = [], []
    page.context.on("request", lambda request: asked.append(request.url))
    page.context.on("weberror", lambda error: thrown.append(str(error.error)))
    yield (reader := Reader(page, site_url))
    # JupyterLite's service worker answers its heartbeat, which has no sub-path.
    own = (site_url, urljoin(site_url, "/api/service-worker-heartbeat"), "blob:", "data:", "file:")
    assert [url for url in asked if not url.startswith(own)] == []
    assert [error for error in thrown if error not in reader.provoked] == []
