"""The return value of `check`."""

from ..common.errors import GlassroomError
from . import FORMATS, format_json
from .check_result import CheckResult
lazy from . import html, junit, sarif, text


class CheckReport(CheckResult):
    def render(self, format: str = "text") -> str:
        """Return the report as `text`, `json`, `sarif`, `junit` or `html`."""
        match format:
            case "text":
                return text.format_report(self)
            case "json":
                return format_json(self)
            case "html":
                return html.render_report(self)
            case "sarif":
                return sarif.format_report(self)
            case "junit":
                return junit.format_report(self)
        raise GlassroomError(f"Unknown format '{format}'. Choose from {', '.join(FORMATS)}.")

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        return {"text/html": html.render_notebook_report(self), "text/plain": self.render()}
