"""Score structured extraction against an answer key, for any nested schema or MUC-4.

The names are in ``__init__.pyi``. Each is imported when first used, so that a command pays only
for what it needs.
"""

import lazy_loader

__getattr__, _, _names = lazy_loader.attach_stub(__name__, __file__)
# Without the modules, of which one needs an extra.
_MODULES = ("ceaf", "harnesses", "relevancy", "testing")
__all__ = [name for name in _names if name not in (*_MODULES, "__version__")]
__dir__ = __all__.copy
