"""Start the headless browser."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, Error, Playwright, sync_playwright

from ..common.errors import GlassroomError
from .discovery import find_browser, format_install_instructions
from .renderers import RENDERERS

# Chromium reads only the last --disable-features, so this list repeats the relevant ones of Playwright's.
_DISABLED_FEATURES = (
    # Hidden browser UI, which takes longer to load than a small page.
    "WebUIOmniboxPopup WebUIOmniboxAimPopup LensOverlay MediaRouter",
    # The browser's own network requests.
    "OptimizationHints NetworkTimeServiceQuerying AimEnabled PreconnectToSearch",
    # Features that interfere with Playwright.
    "HttpsUpgrades HttpsFirstBalancedModeAutoEnable PaintHolding DestroyProfileOnBrowserClose",
    "AvoidUnnecessaryBeforeUnloadCheckSync ThirdPartyStoragePartitioning TcpPortRandomizationWin",
    "msForceBrowserSignIn msEdgeUpdateLaunchServicesPreferredVersion",
)
_COMMON_ARGUMENTS = (
    f"--disable-features={','.join(' '.join(_DISABLED_FEATURES).split())}",
    "--disable-domain-blocking-for-3d-apis",
    "--js-flags=--expose-gc",
    # Only WebGL needs the GPU. On a software GPU, compositing and rasterization are slower than on the CPU.
    "--disable-gpu-compositing",
    "--disable-gpu-rasterization",
)


def _find_browser_path(playwright: Playwright) -> str | None:
    path = find_browser() or playwright.chromium.executable_path
    return path if Path(path).is_file() else None


def has_browser() -> bool:
    with sync_playwright() as playwright:
        return _find_browser_path(playwright) is not None


def format_public_address_argument(*addresses: str) -> str:
    """Return a Chromium argument that lets a public page reach `addresses`, but no other local address."""
    return "--ip-address-space-overrides=" + ",".join(f"{address}=public" for address in addresses)


def launch_browser(
    playwright: Playwright, renderer: str, *extra_arguments: str
) -> tuple[Browser, dict[str, Any]]:
    """Start the browser, inside Chromium's sandbox if the system permits it."""
    path = _find_browser_path(playwright)
    if path is None:
        raise GlassroomError(format_install_instructions())
    arguments, environment, _ = RENDERERS[renderer]
    options: dict[str, Any] = {
        "executable_path": path,
        "args": [*arguments, *_COMMON_ARGUMENTS, *extra_arguments],
        "env": {**os.environ, **environment},
    }
    browser = None
    if not (hasattr(os, "geteuid") and os.geteuid() == 0):
        with suppress(Error):  # Containers and some Linux policies deny what the sandbox needs.
            browser = playwright.chromium.launch(chromium_sandbox=True, **options)
    is_sandboxed = browser is not None
    try:
        browser = browser or playwright.chromium.launch(**options)
    except Error as error:
        raise GlassroomError(
            f"The browser at {path} did not start: {error.message.splitlines()[0]}"
        ) from None
    return browser, {"path": path, "version": browser.version, "sandboxed": is_sandboxed}
