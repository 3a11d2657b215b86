"""`kmr lab`: what it opens, and who can reach it."""

import json
import os
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from support.course import KMR, SIXTEEN, running_lab

# Every name under which somebody may once have opened their Jupyter up. The address is another of
# this machine's own, so a failure of this test exposes nothing.
CARELESS = """
for name in ("ServerApp", "NotebookApp", "LabApp"):
    c[name].ip, c[name].token = "127.0.0.2", ""
c.IdentityProvider.token = c.PasswordIdentityProvider.token = ""

from jupyter_server.auth import IdentityProvider, User
class Anybody(IdentityProvider):
    def get_user(self, handler):
        return User("anybody")
c.ServerApp.identity_provider_class = Anybody
"""


@pytest.fixture
def jupyter(kmr, tmp_path):
    """The environment of a Jupyter that keeps its files in the current folder."""
    folders = {f"JUPYTER_{kind}_DIR": tmp_path / kind for kind in ("RUNTIME", "CONFIG", "DATA")}
    Path("CONFIG").mkdir()
    return os.environ | {name: str(folder) for name, folder in folders.items()}


def get(server, path):
    connection = HTTPConnection(urlsplit(server.url).netloc, timeout=60)
    connection.request("GET", path)
    with connection.getresponse() as reply:
        connection.close()
        return reply


def about_the_server():
    return json.loads(next(Path("RUNTIME").glob("jpserver-*.json")).read_text())


@pytest.mark.parametrize("files", [(), ("server", "lab", "notebook")], ids=["plain", "careless"])
def test_it_listens_on_loopback_and_wants_a_token(jupyter, tmp_path, files):
    for name in files:
        Path(f"CONFIG/jupyter_{name}_config.py").write_text(CARELESS)
    with running_lab([KMR, "lab"], env=jupyter) as server:
        assert about_the_server()["hostname"] == "127.0.0.1"
        assert len(server.token) >= 32
        assert get(server, "/api/contents").status == 403
        assert get(server, f"/api/contents/01_a_first_look?token={server.token}").status == 200
        assert "/lab/tree/01_a_first_look/" in server.address
    assert server.root == tmp_path / "my-lessons"


def test_the_command_line_may_choose_otherwise_and_names_a_renamed_lesson(kmr, jupyter):
    kmr("export", "copy")
    SIXTEEN.rename(SIXTEEN.with_name("my own.ipynb"))
    command = [KMR, "lab", "copy", "--ip=127.0.0.2", "--lesson", "16", "--IdentityProvider.token="]
    with running_lab(command, env=jupyter) as server:
        assert about_the_server()["hostname"] == "127.0.0.2"
        assert get(server, "/api/contents").status == 200
        assert (
            get(server, "/")
            .headers["Location"]
            .startswith("/lab/tree/16_reading_from_dram/my%20own")
        )


def test_a_lesson_that_the_copy_lacks_is_refused(kmr):
    kmr("export", "copy", "--lessons", "16")
    assert "20 selects no lesson" in kmr("lab", "copy", "--lesson=20").err
    assert kmr("lab", "--lesson", "99").code == 2
    assert not Path("my-lessons").exists()


def test_on_a_hub_it_copies_the_lessons_and_starts_no_second_server(kmr, monkeypatch):
    monkeypatch.setenv("JUPYTERHUB_SERVICE_PREFIX", "/user/ann/")
    assert f"open {SIXTEEN.absolute()} in its file browser" in kmr("lab", "copy", "--lesson=16").out
    assert SIXTEEN.is_file()
