# The probe that calls a service during a drill.
probe.failed: ["{failed} of {sent} requests to {probe} failed", "对 {probe} 的 {sent} 个请求中有 {failed} 个失败"]
probe.slow: ["{probe} had a p95 of {p95} ms, over its {allowed} ms", "{probe} 的 p95 为 {p95} ms，超过 {allowed} ms"]
