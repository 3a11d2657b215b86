"""The site's kernel in a tab, driven through its worker with no page or JupyterLite around it."""

import json

_START = """async (site) => {
  const base = new URL("python/", site);
  const kernel = await (await fetch(new URL("kernel.json", base))).json();
  window.worker?.terminate();
  const worker = window.worker = new Worker(new URL(kernel.worker, base), { type: "module" });
  const [waiting, messages] = [new Map(), window.messages = []];
  worker.onmessage = ({ data }) => data.id ? waiting.get(data.id)(data) : messages.push(data);
  let calls = 0;
  // Comlink's form of a call.
  window.call = (name, ...values) => new Promise((resolve, reject) => {
    const id = `call ${++calls}`;
    waiting.set(id, ({ type, value }) => type === "RAW" ? resolve(value) : reject(
      new Error(value.value.message)));
    const argumentList = values.map((value) => ({ type: "RAW", value }));
    worker.postMessage({ id, type: "APPLY", path: [name], argumentList });
  });
  await call("initialize", {
    pyodideUrl: new URL(kernel.pyodideUrl, base).href,
    loadPyodideOptions: kernel.loadPyodideOptions,
    disablePyPIFallback: true, pipliteUrls: [], mountDrive: false, location: "",
  });
}"""
_EXECUTE = """async (code) => {
  const before = messages.length;
  await call("execute", { code }, { header: { msg_id: "cell" } });
  return JSON.stringify(messages.slice(before).map((one) => one._kernelMessage).filter(Boolean));
}"""
_JUDGE = """
import contextlib, io, json
from komorebi.course._checking import catalogue, check
with contextlib.redirect_stdout(io.StringIO()):
    verdict = check.check_answer(catalogue.find_exercise({id!r}), {answer!r})
print(json.dumps([verdict.status, verdict.message]))
"""


class Kernel:
    def __init__(self, page, site_url):
        self.page = page
        page.goto(f"{site_url}python/kernel.json")
        page.evaluate(_START, site_url)

    def run(self, code):
        """The cell's messages, as the worker sends them."""
        return json.loads(self.page.evaluate(_EXECUTE, code))

    def printed(self, code):
        messages = self.run(code)
        errors = [one["bundle"] for one in messages if one["type"] == "execute_error"]
        assert not errors, "\n".join(errors[0]["traceback"])
        return "".join(one["bundle"]["text"] for one in messages if one["type"] == "stream")

    def told(self, kind):
        """What the start-up has posted for the page."""
        return self.page.evaluate("(kind) => messages.flatMap((one) => one[kind] ?? [])", kind)

    def verdict(self, id, answer):
        """Its status and its message."""
        return tuple(json.loads(self.printed(_JUDGE.format(id=id, answer=answer))))
