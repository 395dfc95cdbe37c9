"""The real pipeline under seeded faults, offline and on a virtual clock.

A `scenario`, written by hand or by `generate`, is played on the `stage`: `people` ask and tap, `workers` take turns,
and the `injector` strikes at the three ports. `invariants` judge the `evidence`. A `campaign` plays many, has each
failure cut down by `shrink` and written as a `case`, and ends in `reports`.
"""
