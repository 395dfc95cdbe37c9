"""The practice cluster: a small, deterministic simulation behind the Kubernetes HTTP API.

A request goes from `server` through `api` to a `namespace`. The `controllers`, with `deployments` and `kubelet`, have
no threads or timers: they run when a request arrives.
"""
