"""Finds workloads, and reads what surrounds them."""
