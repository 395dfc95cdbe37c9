"""The real pipeline under seeded faults, offline and on a virtual clock."""
