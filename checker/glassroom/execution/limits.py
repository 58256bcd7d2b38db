"""Limits that the browser's driver process shares with the analysis. This module is quick to import."""

LOAD_TIMEOUT_SECONDS = 20  # For one load, as in runtime/time/real_time.js.
MAX_NAVIGATIONS = 6  # Includes the navigation to the target URL.
# Saved recordings store this detail, and `is_program_failure` compares it, so its text must not change.
TOO_MANY_NAVIGATIONS = f"It went on to another page {MAX_NAVIGATIONS} times without drawing."
