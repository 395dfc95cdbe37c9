"""Carries out a confirmed plan: do, verify, hold, undo, verify. In bounded pieces, each safe to repeat."""
