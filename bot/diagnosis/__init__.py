"""Says how a workload is, and what has changed about it."""
