"""Loads each SKILL.md: a fault, described as data."""
