"""Game days: drills that run in turn on one card, their files, and their reports."""
