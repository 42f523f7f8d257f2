import subprocess
import sys

import pytest

# Only the event is raised, so nothing is sent even if the guard is broken.
CONNECT = "import sys; sys.audit('socket.connect', None, ('192.0.2.1', 80))"


def test_nothing_beyond_loopback_can_be_reached():
    with pytest.raises(RuntimeError, match="tried to reach"):
        exec(CONNECT)
    child = subprocess.run([sys.executable, "-c", CONNECT], capture_output=True, text=True)
    assert "tried to reach" in child.stderr
