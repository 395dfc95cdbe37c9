"""The practice cluster: a small, deterministic simulation behind the Kubernetes HTTP API.

A request goes from `server` through `api` to a `namespace`. The controllers (`deployments`, `replicasets`,
`kubelet`, `limits`) have no threads or timers: `simulation` runs them when a request arrives.
"""
