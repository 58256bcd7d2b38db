"""Maintenance scripts that generate the course's assets and the JSON Schemas."""
