"""SQL is the truth: what arrived, each task, each card, what is due, and the audit record."""
