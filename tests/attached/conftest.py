import shutil
from pathlib import Path

import pytest

from komorebi._attached import installation
from support.bench import Bench


class Pretence:
    """The child process is real, and its ttnn is support/pretend_ttnn.py."""

    def __init__(self, folder, monkeypatch):
        self._folder, self._monkeypatch = folder, monkeypatch
        self._benches = []
        (folder / "ttnn").mkdir()
        source = Path(__file__).parents[1] / "support/pretend_ttnn.py"
        shutil.copy(source, folder / "ttnn/__init__.py")
        (folder / "journal").touch()
        monkeypatch.setenv("PYTHONPATH", str(folder))
        monkeypatch.setenv("JOURNAL", str(folder / "journal"))
        monkeypatch.setattr(installation, "_ROOT", folder / "root")
        for name in ("KM_TTNN_PYTHON", "KM_CARD", "TT_METAL_SIMULATOR", "TT_VISIBLE_DEVICES"):
            monkeypatch.delenv(name, raising=False)

    def system_file(self, path, text=""):
        file = self._folder / "root" / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
        return file

    def fit_cards(self, *buses, iommu="identity"):
        """As the driver would show them, with their nodes numbered in this order."""
        for node, bus in enumerate(buses):
            self.system_file(f"dev/tenstorrent/{node}")
            kind = self.system_file(f"sys/devices/0000:{bus:02}:00.0/iommu_group/type", iommu)
            entry = self.system_file(f"sys/class/tenstorrent/tenstorrent!{node}/dev")
            entry.with_name("device").unlink(missing_ok=True)
            entry.with_name("device").symlink_to(kind.parents[1])

    def fault(self, name):
        self._monkeypatch.setenv("PRETEND", name)

    def bench(self, **options):
        self._benches.append(Bench(self._folder, "tenstorrent", **options))
        return self._benches[-1]

    def journal(self, kind):
        """The numbers that follow this word, for each line that starts with it."""
        rows = [line.split() for line in (self._folder / "journal").read_text().splitlines()]
        return [[int(word) for word in row[1:]] for row in rows if row[0] == kind]

    def commands(self):
        return [a0 for (a0,) in self.journal("command")]

    def child(self):
        return self.journal("open")[-1][1]


@pytest.fixture
def pretence(tmp_path, monkeypatch):
    made = Pretence(tmp_path, monkeypatch)
    yield made
    for bench in made._benches:
        bench.session.close()
