"""Runs one script many times, each in a fresh copy of this process. fork.rs is the other side."""

from __future__ import annotations

import _socket
import atexit
import ctypes
import gc
import os
import struct
import sys
from types import CodeType, ModuleType

SOCKET = 3
STREAMS = struct.Struct("3i")
PR_SET_PDEATHSIG, SIGKILL = 1, 9
PR_SET_SECCOMP, SECCOMP_MODE_FILTER = 22, 2
# Importing these does nothing that a program could notice.
PRELOADED = (
    "array bisect collections copy decimal fractions functools heapq itertools math operator"
    " queue re string threading typing"
)


def run(code: CodeType, main: ModuleType) -> bool:
    """Ends as the interpreter would, short of freeing every object."""
    try:
        exec(code, vars(main))
    except SystemExit as stop:
        if stop.code is not None and repr(stop.code) != "0":
            return False
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()
    atexit._run_exitfuncs()
    sys.stdout.flush()
    return True


def serve(path: str, clone: int, flags: int, instructions: bytes) -> None:
    folder = os.path.dirname(path)
    if len(os.listdir(folder)) > 1:
        return  # The program's own modules might have the names of those loaded here.
    with open(path, "rb") as file:
        code = compile(file.read(), path, "exec", dont_inherit=True)
    for name in set(PRELOADED.split()).intersection(code.co_names):
        __import__(name)
    main = ModuleType("__main__")
    main.__file__ = path
    sys.argv, sys.path[0] = [path], folder

    libc, word = ctypes.CDLL(None), ctypes.c_ulong
    syscall, prctl = libc.syscall, libc.prctl
    fork = [word(argument) for argument in (clone, flags, 0, 0, 0, 0)]
    die_with_parent = [word(PR_SET_PDEATHSIG), word(SIGKILL)]
    rules = ctypes.create_string_buffer(instructions)
    program = struct.pack("HP", len(instructions) // 8, ctypes.addressof(rules))
    confine = [word(PR_SET_SECCOMP), word(SECCOMP_MODE_FILTER), program]
    supervisor = _socket.socket(fileno=SOCKET)
    # The collector would otherwise touch, and so copy, all of our pages in each run.
    getattr(gc, "freeze", gc.collect)()

    while attached := supervisor.recvmsg(16, _socket.CMSG_LEN(STREAMS.size))[1]:
        streams = STREAMS.unpack(attached[0][2])
        pid = syscall(*fork)
        if pid < 0:
            return
        if pid == 0:
            succeeded = False
            try:
                if prctl(*die_with_parent) == 0 and prctl(*confine) == 0:
                    for number, stream in enumerate(streams):
                        os.dup2(stream, number)
                        os.close(stream)
                    os.write(SOCKET, os.getpid().to_bytes(4, sys.byteorder))
                    supervisor.close()
                    sys.modules["__main__"], _server = main, sys.modules["__main__"]
                    succeeded = run(code, main)
            finally:
                os._exit(0 if succeeded else 1)
        for stream in streams:
            os.close(stream)


serve(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]), bytes.fromhex(sys.argv[4]))
