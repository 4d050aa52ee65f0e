"""Text from a file, made fit for a message."""

import re
from collections.abc import Collection
from itertools import islice

CONTROLS = "[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]+"
"""Characters that would move a terminal's cursor, or change its colours or its direction."""
_LONGEST = 100


def quoted(text: object) -> str:
    plain = re.sub(CONTROLS, " ", str(text))
    return f'"{plain}"' if len(plain) <= _LONGEST else f'"{plain[:_LONGEST]}..."'


def listed(texts: Collection[object], most: int = 12) -> str:
    shown = ", ".join(quoted(text) for text in islice(texts, most))
    return shown if len(texts) <= most else f"{shown} and {len(texts) - most:,} more"
