"""The steps that Glassroom adds to nbgrader's converters."""
