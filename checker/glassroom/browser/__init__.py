"""The headless host, which runs jobs in Chromium. The live host is in `glassroom_widgets`."""
