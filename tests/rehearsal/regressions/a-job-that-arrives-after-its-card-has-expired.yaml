version: 1
seed: 1610
requests:
- say: run job settlement
  taps:
  - {press: confirm, by: second-admin, after: 596}
faults:
- {at: cluster.write, do: delay, seconds: 40}
budgets: {retries: 40, resume: 15, settle: 3600}
