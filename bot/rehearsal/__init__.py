"""The real pipeline under seeded faults, offline and on a virtual clock.

A `scenario`, from a file or a seed, is played on the `stage`: `people` ask and tap, `workers` run the jobs,
and faults strike at the three `ports`. `invariants` judge the `evidence`. A `campaign` plays many, shrinks each
failure to a `case`, and ends in `reports`.
"""
