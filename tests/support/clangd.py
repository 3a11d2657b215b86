"""Just enough of an editor to ask clangd about a file."""

import json
import subprocess


class Editor:
    def __init__(self, program, folder):
        # Without --sync, a request could come before the headers have been indexed.
        self._process = subprocess.Popen(
            [program, "--background-index=false", "--log=error", "--sync"],
            cwd=folder,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self._request("initialize", {"rootUri": folder.as_uri(), "capabilities": {}})

    def open(self, path):
        """Its diagnostics, each as its line and its text."""
        language = "c" if path.suffix == ".c" else "cpp"
        file = {"uri": path.as_uri(), "languageId": language, "version": 1}
        text = path.read_text()
        self._send("textDocument/didOpen", {"textDocument": {**file, "text": text}})
        said = self._next(lambda one: one.get("params", {}).get("uri") == path.as_uri())
        found = said["params"]["diagnostics"]
        return [(one["range"]["start"]["line"] + 1, one["message"]) for one in found]

    def completions(self, path, after):
        """What it offers at the end of the first `after` in an open file."""
        lines = path.read_text().partition(after)[0].split("\n")
        position = {"line": len(lines) - 1, "character": len(lines[-1]) + len(after)}
        place = {"textDocument": {"uri": path.as_uri()}, "position": position}
        return [
            one["filterText"] for one in self._request("textDocument/completion", place)["items"]
        ]

    def close(self):
        self._process.kill()
        self._process.communicate()

    def _request(self, method, parameters):
        self._send(method, parameters, id=1)
        return self._next(lambda one: "result" in one or "error" in one)["result"]

    def _send(self, method, parameters, **more):
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": parameters, **more})
        self._process.stdin.write(f"Content-Length: {len(body)}\r\n\r\n{body}".encode())
        self._process.stdin.flush()

    def _next(self, is_wanted):
        while True:
            length = int(self._process.stdout.readline().partition(b":")[2])
            self._process.stdout.readline()
            if is_wanted(message := json.loads(self._process.stdout.read(length))):
                return message
