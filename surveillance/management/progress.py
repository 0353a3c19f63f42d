"""Shows what a command is doing, once it has taken long enough for anyone to wonder."""

import threading
import time

from django.core.management.base import OutputWrapper

CLEAR_LINE = "\x1b[K"
QUIET_SECONDS = 1.2  # Before the first line.
TERMINAL_SECONDS = 0.5
LOG_SECONDS = 10


class ProgressLine:
    """A terminal has one line that is kept up to date. A log gets a line now and then."""

    def __init__(self, stream: OutputWrapper) -> None:
        self.status = ""
        self._stream = stream
        self._ended = threading.Event()
        self._thread = threading.Thread(target=self._show, args=[time.monotonic()], daemon=True)
        self._thread.start()

    def _show(self, started: float) -> None:
        pause = QUIET_SECONDS
        while not self._ended.wait(pause):
            line = f"{self.status} ({time.monotonic() - started:.0f} s)"
            pause = TERMINAL_SECONDS
            if not self.status:
                continue
            if self._stream.isatty():
                self._stream.write(CLEAR_LINE + line, style_func=str, ending="\r")
            else:
                self._stream.write(line, style_func=str)
                pause = LOG_SECONDS

    def clear(self) -> None:
        if self._stream.isatty():
            self._stream.write(CLEAR_LINE, style_func=str, ending="")

    def end(self) -> None:
        self._ended.set()
        self._thread.join()
        self.clear()
