"""Reads the configuration, wires the parts together, and keeps them running."""
