"""A short path in Firefox, where it is installed. Playwright cannot drive a stock build of it."""

import itertools
import json
import re
import shutil
import subprocess

import pytest
import websocket

from support.course import solved

PATIENCE_SECONDS = 300
SHIFT, ENTER, CONTROL = "\ue008", "\ue007", "\ue009"
HELPERS = """
const until = async (look) => {
    while (!look()) {
        const message = document.querySelector(".km-here-message p");
        if (message) throw new Error(message.textContent);
        await new Promise((go) => setTimeout(go, 100));
    }
    return look();
};
const cell = (text) => [...document.querySelectorAll(".cell")]
    .find((node) => node.querySelector(".cell_input").textContent.includes(text));
const press = (text) => [...document.querySelectorAll("button")]
    .find((button) => button.textContent === text).click();
const result = async (text) => {
    await until(() => !["waiting", "running"].includes(cell(text).dataset.state));
    return `${cell(text).dataset.state}: ${cell(text).querySelector(".cell_output").innerText}`;
};
"""


class Firefox:
    """One tab, over WebDriver BiDi."""

    def __init__(self, address):
        self._ids = itertools.count()
        self._socket = websocket.create_connection(
            f"{address}/session", PATIENCE_SECONDS, suppress_origin=True, http_no_proxy=["*"]
        )
        self._call("session.new", capabilities={})
        self._tab = self._call("browsingContext.create", type="tab")["context"]

    def _call(self, method, **params):
        self._socket.send(json.dumps({"id": next(self._ids), "method": method, "params": params}))
        reply = json.loads(self._socket.recv())
        assert reply["type"] == "success", reply
        return reply["result"]

    def open(self, url):
        self._call("browsingContext.navigate", context=self._tab, url=url, wait="complete")

    def evaluate(self, script):
        expression = f"(async () => {{ {HELPERS} return {script} }})()"
        target = {"context": self._tab}
        done = self._call(
            "script.evaluate", expression=expression, target=target, awaitPromise=True
        )
        assert done["type"] == "success", done["exceptionDetails"]["text"]
        return done["result"].get("value")

    def press(self, *keys):
        actions = [{"type": kind, "value": key} for kind in ("keyDown", "keyUp") for key in keys]
        keyboard = {"type": "key", "id": "keyboard", "actions": actions}
        self._call("input.performActions", context=self._tab, actions=[keyboard])

    def start(self, text, new_text=None):
        self.evaluate(f"cell({text!r}).querySelector('.cm-content').focus()")
        if new_text:
            self.press(CONTROL, "a")
            self.evaluate(f"document.execCommand('insertText', false, {json.dumps(new_text)})")
        self.press(SHIFT, ENTER)

    def run(self, text, new_text=None):
        self.start(text, new_text)
        return self.evaluate(f"result({text!r})")


@pytest.fixture
def firefox(tmp_path):
    path = shutil.which("firefox") or shutil.which("firefox-esr") or pytest.skip("no Firefox")
    command = [path, "--headless", "--profile", tmp_path, "--remote-debugging-port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            found = (re.search(r"BiDi listening on (ws://\S+)", line) for line in process.stderr)
            yield Firefox(next(filter(None, found))[1])
        finally:
            process.terminate()


def test_firefox_runs_a_lesson_and_checks_an_answer(firefox, site_url):
    firefox.open(f"{site_url}lessons/16_reading_from_dram/reading_from_dram.html")
    firefox.evaluate("press('Run here'), until(() => document.querySelector('.km-here-run'))")
    assert firefox.run("session.load(program").startswith("done: the card: [100431,")
    assert "done: ✓ Exercise 16.1: passed" in firefox.run("%%exercise 16.1", solved("16.1"))
    for text, drawn in (
        ("plt.subplots", "img[src^=data]"),
        ("BufferView(run", ".jp-OutputArea .km-frame"),
        ("interact(", "[role=slider]"),
    ):
        firefox.evaluate(f"until(() => cell({text!r}).querySelector({drawn!r}))")
    assert firefox.evaluate("document.querySelector('.bd-docs-nav .km-tick').textContent") == "1/3"
