version: 1
requests:
- say: take node1 down for 90s
  taps:
  - {press: confirm, by: second-admin, after: 1}
faults:
- {at: cluster.read, do: stale, call: 30, lasting: 20}
budgets: {retries: 40, resume: 15, settle: 3600}
