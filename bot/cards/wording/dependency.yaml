# Faults on the way to one dependency.
command.cut_off: ["cut {target} off from {dependency}", "切断 {target} 到 {dependency} 的网络"]
command.towards: ["{target} → {dependency}", "{target} → {dependency}"]
