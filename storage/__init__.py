"""Everything on disk: M3, users' files, the study database, results and saved models.

The exports are listed in `__init__.pyi` and imported on first use, so that a command loads only what it needs.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
