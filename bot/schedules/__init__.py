"""Drills that run by themselves."""
