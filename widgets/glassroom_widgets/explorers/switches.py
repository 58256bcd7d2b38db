"""Run a program on a desktop device with selected extensions disabled."""

import copy
from pathlib import Path

import ipywidgets as widgets

from glassroom.devices import load_builtin_device
from glassroom.rules.registry import get_cost_rule_ids

from ..live import LiveResult
from ..task import CellTask
from ._common import observe_controls

EXTENSIONS = ("OES_texture_float", "OES_texture_float_linear", "WEBGL_color_buffer_float", "EXT_float_blend")
_PROGRAM_SOURCE = Path(__file__).with_name("switches.js").read_text()


class ExtensionSwitches(widgets.VBox):  # type: ignore[misc]
    """Each change runs the program again, in the learner's browser."""

    def __init__(self) -> None:
        self.switches = [widgets.Checkbox(True, description=name, indent=False) for name in EXTENSIONS]
        self.use_fallbacks = widgets.Checkbox(False, description="With fallbacks", indent=False)
        self._controls = widgets.HBox([*self.switches, self.use_fallbacks], layout={"flex_flow": "row wrap"})
        self._result: LiveResult | None = None
        super().__init__()
        for control in (*self.switches, self.use_fallbacks):
            control.layout.width = "auto"
            control.layout.margin = "0 18px 0 0"
        observe_controls(self._update, *self.switches, self.use_fallbacks)

    def create_task(self) -> CellTask:
        desktop, disabled_extensions = (
            load_builtin_device("desktop"),
            {checkbox.description for checkbox in self.switches if not checkbox.value},
        )
        enabled_extensions = tuple(name for name in desktop.extensions if name not in disabled_extensions)
        device = copy.replace(
            desktop,
            name="yours",
            description="A desktop with the ticked extensions",
            extensions=enabled_extensions,
        )
        code = f"const useFallbacks = {str(self.use_fallbacks.value).lower()}; {_PROGRAM_SOURCE}"
        return CellTask(code, None, (desktop, device), skipped_rules=get_cost_rule_ids())

    def _update(self) -> None:
        previous_result, self._result = self._result, LiveResult(self.create_task())
        self.children = (self._controls, self._result.view)
        if previous_result:
            previous_result.close()
