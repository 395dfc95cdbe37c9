"""Which incidents are alike, and what helped in them. It counts, and uses no model."""
