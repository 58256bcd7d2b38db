"""The `glassroom class` subcommands."""
