"""A model for what the grammar cannot settle: `prompt` asks, `chain` calls, and `grounding` checks the answer."""
