version: 1
seed: 5340
requests:
- say: kill one checkout pod
  taps:
  - {press: confirm, by: second-admin, after: 596}
faults:
- {at: cluster.write, do: late}
- {at: store.write, do: timeout-before, call: 2}
- {at: store.write, do: reset, call: 18, seconds: 12}
budgets: {retries: 40, resume: 15, settle: 3600}
