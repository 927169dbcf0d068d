"""Loaded before a Python program, to note its stack every 10 ms."""

import _thread
import faulthandler
import os
import signal
import sys
import time
from types import FrameType

INTERVAL = 0.01
MOST_FRAMES = 100

samples = os.open(os.environ["JUDGE_SAMPLES"], os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
os.write(samples, b"Folder " + os.getcwdb() + b"/\n")


def stack(frame: "FrameType | None") -> bytes:
    lines = ["Stack\n"]
    while frame and len(lines) <= MOST_FRAMES:
        code = frame.f_code
        lines.append(f'File "{code.co_filename}", line {frame.f_lineno} in {code.co_name}\n')
        frame = frame.f_back
    return "".join(lines).encode(errors="replace")


def sample_other_threads() -> None:
    while True:
        time.sleep(INTERVAL)
        for thread, frame in sys._current_frames().items():
            if thread != _thread.get_ident():
                os.write(samples, stack(frame))


if sys.implementation.name == "cpython":
    # A handler in Python would wait for the end of `x in items`, and then blame a later line.
    faulthandler.register(signal.SIGPROF, samples, all_threads=False)
    signal.setitimer(signal.ITIMER_PROF, INTERVAL, INTERVAL)
else:
    # PyPy turns this into a count of steps, and a slow line takes few of them.
    sys.setswitchinterval(INTERVAL / 200)
    _thread.start_new_thread(sample_other_threads, ())

folder, _, os.environ["PYTHONPATH"] = os.environ["PYTHONPATH"].partition(os.pathsep)

# A watcher or the installation may have a file of this name too.
sys.path.remove(folder)
ours = sys.modules.pop(__name__)
try:
    __import__("sitecustomize")
except ImportError:
    sys.modules[__name__] = ours
