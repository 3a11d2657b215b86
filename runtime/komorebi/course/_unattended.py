"""Importing this mends nbclient, which runs the lessons for the tests and the book.

For an ipywidgets Output it sends on the shell socket while it awaits a reply there. The send can
swallow ZeroMQ's edge-triggered signal, and the reply then lies unread until the cell's timeout.
"""

from typing import Any

import zmq
from nbclient.output_widget import OutputWidget

_send = OutputWidget.send


def _send_and_look(self: OutputWidget, *arguments: Any, **named: Any) -> None:
    _send(self, *arguments, **named)
    socket = self.kernel_client.shell_channel.socket
    socket.get(zmq.EVENTS)  # pyzmq then wakes whoever awaits what has arrived


OutputWidget.send = _send_and_look  # type: ignore[method-assign]
