"""Reads and checks the files that people write: the configuration, the staff list, YAML and spreadsheets."""
