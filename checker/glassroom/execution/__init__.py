"""Programs, the jobs that run them on a device, and the status of each run."""
