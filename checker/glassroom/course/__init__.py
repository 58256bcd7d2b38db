"""Load, grade, verify and scaffold exercises."""
