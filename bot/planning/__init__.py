"""Turns an intent and the live state of a cluster into a plan. It reads, and never writes."""
