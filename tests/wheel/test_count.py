import re
from pathlib import Path

from support.wheel import kernel, needs_wheel


@needs_wheel
def test_these_hosts_run_at_least_forty_different_kernels():
    """The wheel has some files twice, so they are told apart by their text."""
    hosts = "".join(path.read_text() for path in Path(__file__).parent.glob("test_*.py"))
    names = re.findall(r'"([\w/.]+:\w+\.cpp)"', hosts)
    assert len({kernel(name).read_bytes() for name in names}) >= 40
