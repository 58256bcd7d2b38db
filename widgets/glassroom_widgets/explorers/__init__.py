"""Interactive models that the lessons display. The imports are lazy because some load pythreejs."""

lazy from .batches import Batches
lazy from .compiling import CompileTimeline
lazy from .formats import FormatTable
lazy from .memorymap import MemoryMap
lazy from .minification import Minification
lazy from .moire import Moire
lazy from .numberline import NumberLine
lazy from .packing import PackingGrid
lazy from .pipeline import Pipeline
lazy from .switches import ExtensionSwitches
lazy from .yourbrowser import YourBrowser
lazy from .zfighting import ZFighting

__all__ = [
    "Batches",
    "CompileTimeline",
    "ExtensionSwitches",
    "FormatTable",
    "MemoryMap",
    "Minification",
    "Moire",
    "NumberLine",
    "PackingGrid",
    "Pipeline",
    "YourBrowser",
    "ZFighting",
]
