"""Making Ctrl-C stop a query at once.

Python handles a signal only when its main thread comes back from DuckDB, which may first wait for
its own threads to finish the query. So another thread hears of the signal and stops them.
"""

import signal
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache

from duckdb import ConnectionException, DuckDBPyConnection

_NO_FD = -1
_in_use: set[DuckDBPyConnection] = set()
_in_use_lock = threading.Lock()


@contextmanager
def interruptible(db: DuckDBPyConnection) -> Iterator[DuckDBPyConnection]:
    """The connection is closed on leaving."""
    try:
        # Ctrl-C is meant for the main thread's work alone.
        if threading.current_thread() is threading.main_thread():
            _start_listening()
            with _in_use_lock:
                _in_use.add(db)
        yield db
    finally:
        with _in_use_lock:
            _in_use.discard(db)
        db.close()


@cache
def _start_listening() -> socket.socket:
    """Once and for good, since Ctrl-C could cut any undoing short. The cache keeps it open."""
    reader, writer = socket.socketpair()
    writer.setblocking(False)
    threading.Thread(target=_listen, args=(reader,), daemon=True).start()
    # A process has one such channel, and an event loop that took it first keeps it.
    if (earlier := signal.set_wakeup_fd(writer.fileno())) != _NO_FD:
        signal.set_wakeup_fd(earlier)
    return writer


def _listen(reader: socket.socket) -> None:
    while signals := reader.recv(64):
        with _in_use_lock:
            for db in _in_use if signal.SIGINT in signals else ():
                with suppress(ConnectionException):
                    db.interrupt()
