"""Runs the notebooks again when the code under them changes: the cache sees only their cells."""

import hashlib
import shutil
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.config import Config

CODE_FOLDERS = ("runtime", "widgets", "lessons")
NOT_CODE = {".ipynb", ".pyc"}


def code_digest(root: Path) -> str:
    digest = hashlib.sha256()
    for folder in CODE_FOLDERS:
        for file in sorted((root / folder).rglob("*")):
            if file.is_file() and file.suffix not in NOT_CODE:
                digest.update(f"{file.relative_to(root)}\0".encode() + file.read_bytes())
    return digest.hexdigest()[:16]


def choose_cache(app: Sphinx, config: Config) -> None:
    caches = Path(app.outdir).parent / "executed"
    current = caches / code_digest(Path(app.srcdir))
    for cache in caches.glob("*"):
        if cache != current:
            shutil.rmtree(cache)
    config.nb_execution_cache_path = str(current)


def setup(app: Sphinx) -> None:
    app.connect("config-inited", choose_cache)
