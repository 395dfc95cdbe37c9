# An installation's own limits.yaml needs only the keys that it changes.
max_replicas: 50
max_cpu: 8
max_memory: 16Gi
shortest_duration: 5s
longest_change: 7d
default_drill: 2m
longest_drill: 30m
max_steps: 8
card_lifetime: 10m
requests_per_minute: 30
