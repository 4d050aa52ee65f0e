"""Ctrl-C and SIGTERM on the command line: a `KeyboardInterrupt`, raised where it will be heard."""

import signal
import threading
import traceback
from types import FrameType

_FRAGILE_MODULES = ("sqlalchemy", "filelock", "importlib._bootstrap", "weakref", "_weakrefset")
_RETRY_SECONDS = 0.02


def handle_interrupts() -> None:
    signal.signal(signal.SIGTERM, _interrupt)
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:  # A shell's background job ignores it.
        signal.signal(signal.SIGINT, _interrupt)


def _interrupt(number: int, frame: FrameType | None) -> None:
    if not any(_is_fragile(each) for each, _ in traceback.walk_stack(frame)):
        raise KeyboardInterrupt
    threading.Timer(_RETRY_SECONDS, signal.raise_signal, [number]).start()


def _is_fragile(frame: FrameType) -> bool:
    """Whether an exception here would be swallowed, or logged with a traceback.

    Python drops one that is raised in a finaliser. A database call, a lock or an extension's import may do either.
    """
    return frame.f_code.co_name == "__del__" or frame.f_globals.get("__name__", "").startswith(_FRAGILE_MODULES)
