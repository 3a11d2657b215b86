import pytest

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
