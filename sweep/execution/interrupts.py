"""Ctrl-C and SIGTERM on the command line: a `KeyboardInterrupt`, raised where it will be heard."""

import signal
import sys
import threading
import traceback
from types import FrameType

_LEFT_TO_FINISH = ("sqlalchemy", "filelock", "importlib._bootstrap", __name__)
"""An interrupt in a database call or in an extension's import may be swallowed, or logged with a traceback."""


def handle_interrupts() -> None:
    signal.signal(signal.SIGTERM, _interrupt)
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:  # A shell's background job ignores it.
        signal.signal(signal.SIGINT, _interrupt)
    sys.unraisablehook = _unraisable


def _interrupt(number: int, frame: FrameType | None) -> None:
    if any(each.f_globals.get("__name__", "").startswith(_LEFT_TO_FINISH) for each, _ in traceback.walk_stack(frame)):
        _again_soon()
    else:
        raise KeyboardInterrupt


def _unraisable(unraisable: "sys.UnraisableHookArgs") -> None:
    """Python drops an interrupt that lands in a finaliser."""
    if unraisable.exc_type is KeyboardInterrupt:
        _again_soon()
    else:
        sys.__unraisablehook__(unraisable)


def _again_soon() -> None:
    threading.Timer(0.02, signal.raise_signal, [signal.SIGTERM]).start()
