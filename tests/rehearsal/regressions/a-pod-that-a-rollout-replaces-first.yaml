version: 1
seed: 6578
requests:
- say: set WORKERS to 3 on search for 8s
  taps:
  - {press: confirm, by: second-admin, after: 5}
- say: replace the pod of search
  at: 20
  taps:
  - {press: confirm, by: second-admin, after: 1}
faults:
- {at: chat, do: die-after, seconds: 12}
- {at: cluster.write, do: delay, call: 2, seconds: 12}
- {at: store.write, do: die-before, call: 8, seconds: 40}
budgets: {retries: 40, resume: 15, settle: 3600}
