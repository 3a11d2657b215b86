"""The packed compiler in a Chromium worker, from a server that stalls and fails."""

import functools
import gzip
import json
import threading
from contextlib import suppress
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from komorebi._errors import CompilerFailed
from support.site import SITE
from web.compiler.komorebi_translated import TranslatedCompiler

# In place of Pyodide: one source file, and the server's gunzip.
WORKER = """
import { createCompiler } from "./index.js";
let source;
const progress = [];
const files = {
  status: (path) => ({
    "/src": { mode: 0o040755, id: 1, size: 0, modified: 0 },
    "/src/a.cpp": { mode: 0o100644, id: 2, size: source?.length, modified: 0 },
  })[path],
  read: () => source,
};
function gunzip(bytes) {
  const request = new XMLHttpRequest();
  request.open("POST", "gunzip", false);
  request.responseType = "arraybuffer";
  request.send(bytes);
  if (request.status !== 200) throw new Error("damaged");
  return new Uint8Array(request.response);
}
const onProgress = (one) => progress.push(one);
const compiler = createCompiler({ files, library: "/lib", gunzip, onProgress });
let loading;
const actions = {
  start() { loading = compiler.load().then(() => "loaded", (error) => error.message); },
  finish: () => loading,
  progress: () => [compiler.bytes, progress],
  write(text) { source = new TextEncoder().encode(text); },
  run: (request) => compiler.runJson(request),
};
onmessage = async ({ data: [action, value] }) => postMessage(await actions[action](value));
postMessage("ready");
"""
ASK = """(request) => new Promise((resolve, reject) => {
  window.worker ??= new Worker("worker.js", { type: "module" });
  worker.onmessage = ({ data }) => resolve(data);
  worker.onerror = ({ message }) => reject(new Error(message));
  if (request) worker.postMessage(request);
})"""


class Handler(SimpleHTTPRequestHandler):
    """The server's `trouble` happens to the first part of the main module."""

    def do_GET(self):
        name = self.path.lstrip("/")
        self.server.asked.append(name)
        trouble = self.server.trouble if name == self.server.victim else None
        with suppress(ConnectionError):
            if name == "worker.js":
                self.answer(WORKER.encode(), "text/javascript")
            elif trouble == "missing":
                self.send_error(404)
            elif trouble == "cut short":
                self.answer(Path(self.directory, name).read_bytes()[:-100])
            elif trouble == "stalls once":
                self.server.trouble = None
                self.server.stalled.set()
                self.server.over.wait()
            else:
                super().do_GET()

    def do_POST(self):
        try:
            self.answer(gzip.decompress(self.rfile.read(int(self.headers["Content-Length"]))))
        except EOFError:
            self.send_error(400)

    def answer(self, content, kind="application/octet-stream"):
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.send_header("Cache-Control", "max-age=600")  # so that damage is cached too
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server():
    handler = functools.partial(Handler, directory=SITE / "compiler")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        server.asked, server.trouble = [], None
        server.victim = min(path.name for path in SITE.glob("compiler/module-*"))
        server.stalled, server.over = threading.Event(), threading.Event()
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.over.set()
        server.shutdown()


@pytest.fixture
def ask(server, browser):
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(f"http://127.0.0.1:{server.server_port}/licences/")
        page.evaluate("history.replaceState(null, '', '/')")
        assert page.evaluate(ASK, None) == "ready"
        yield lambda action, value=None: page.evaluate(ASK, [action, value])


def complaints(ask, text):
    ask("write", text)
    compiler = TranslatedCompiler("", Path("/lib"), functools.partial(ask, "run"))
    arguments = ["clang", "--target=riscv32-unknown-elf", "-fsyntax-only", "/src/a.cpp"]
    return compiler.start(arguments, Path("/src")).wait("a.cpp").output


def parts_asked_for(server):
    return [name for name in server.asked if name.endswith(".gzip") and "/" not in name]


def test_it_loads_when_asked_and_shows_its_progress(server, ask):
    assert parts_asked_for(server) == []
    ask("start")
    assert ask("finish") == "loaded"
    total, progress = ask("progress")
    assert total == sum(path.stat().st_size for path in SITE.glob("compiler/*.gzip"))
    loaded = [step["loaded"] for step in progress]
    assert len(loaded) > 10
    assert loaded == sorted(loaded)
    assert progress[-1] == {"loaded": total, "total": total}
    # A worker's stack is smaller than Deno's.
    endless = "template <int N> struct A { enum { v = A<N + 1>::v }; };\nint v = A<0>::v;"
    assert "a.cpp:1:40: fatal error: recursive template" in complaints(ask, endless)


def test_a_compile_takes_over_a_download_that_has_stalled(server, ask):
    server.trouble = "stalls once"
    ask("start")
    assert server.stalled.wait(60)
    assert "undeclared identifier 'b'" in complaints(ask, "int a = b;")
    assert ask("finish") == "loaded"
    assert server.asked.count(server.victim) == 1  # a second would first wait 20 s for the cache


@pytest.mark.parametrize("trouble", ["missing", "cut short"])
def test_a_failed_download_says_so_and_is_tried_again(server, ask, trouble):
    server.trouble = trouble
    ask("start")
    assert "could not be downloaded" in ask("finish")
    with pytest.raises(CompilerFailed, match=f"could not be downloaded.*{server.victim}"):
        complaints(ask, "")
    server.trouble, kept = None, len(ask("progress")[1])
    server.asked.clear()
    ask("start")
    assert ask("finish") == "loaded"
    assert server.victim in server.asked
    assert len(set(parts_asked_for(server))) <= len(ask("progress")[1]) - kept
    assert json.loads(ask("run", json.dumps({"command": ["ld.lld", "-v"], "folder": "/"}))) == {
        "status": 0,
        "output": "",
    }
