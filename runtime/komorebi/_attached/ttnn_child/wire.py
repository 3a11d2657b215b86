"""Messages between the notebook and the child. They hold built-in types only."""

import contextlib
import pickle
import select
import socket
import struct
import time
from typing import Any

_LENGTH = struct.Struct("<Q")
_CHUNK = 1 << 20


class Wire:
    """One end of a socket. Half a message is kept, so Ctrl-C does not put the ends out of step."""

    def __init__(self, end: socket.socket) -> None:
        end.setblocking(False)
        self._socket = end
        self._poll = select.poll()
        self._unsent = bytearray()
        self._unread = bytearray()

    def send(self, message: object) -> None:
        """What does not leave at once does during `receive`."""
        data = pickle.dumps(message, protocol=4)
        self._unsent += _LENGTH.pack(len(data)) + data
        self._exchange(0)

    def receive(self, seconds: float) -> Any:
        """The next message, or None if that time passes. EOFError if the other end has gone."""
        end = time.monotonic() + seconds
        while (message := self._whole_message()) is None:
            if not self._exchange(max(0.0, end - time.monotonic())):
                return None
        return message

    def close(self) -> None:
        """The other end sees this even if a fork still holds the socket."""
        with contextlib.suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)
        self._socket.close()

    def _whole_message(self) -> Any:
        if len(self._unread) < _LENGTH.size:
            return None
        end = _LENGTH.size + _LENGTH.unpack_from(self._unread)[0]
        if len(self._unread) < end:
            return None
        data = self._unread[_LENGTH.size : end]
        del self._unread[:end]
        return pickle.loads(data)

    def _exchange(self, seconds: float) -> bool:
        self._poll.register(self._socket, select.POLLIN | (select.POLLOUT if self._unsent else 0))
        ready = self._poll.poll(seconds * 1000)
        try:
            for _, events in ready:
                if events & select.POLLIN:
                    if not (data := self._socket.recv(_CHUNK)):
                        raise EOFError
                    self._unread += data
                elif events & select.POLLOUT:
                    del self._unsent[: self._socket.send(self._unsent[:_CHUNK])]
                else:
                    raise EOFError
        except ConnectionError:
            raise EOFError from None
        return bool(ready)
