# Whether the service held during a drill.
answer.held: ["Service held: {answer}", "服务是否扛住：{answer}"]
answer.with: ["{answer} · side effects: {effect}", "{answer} · 附带影响：{effect}"]
answer.and: ["{answer}, {effect}", "{answer}、{effect}"]

held.yes: ["yes, by {bounds}", "是（依据：{bounds}）"]
held.so_far: ["so far, by {bounds}", "目前是（依据：{bounds}）"]

answer.halted: ["no, it was halted", 否，已熔断]
answer.down: ["no, for a time nothing could serve", 否，期间一度完全不可用]
held.out_of_bounds: ["no, {name} went out of bounds", "否，{name} 超出界限"]
held.alert: ["no, an alert fired ({incident})", "否，期间触发了告警（{incident}）"]
held.crashed: ["no, a container was restarted, killed or evicted", 否，有容器被重启、杀掉或驱逐]
held.not_back: ["no, it did not recover", 否，未能恢复]

held.unknown: [not measured, 未测量]
held.no_fault: ["The fault was not seen to take effect, so the service was not put to the test.", 未观察到故障生效，服务没有经受考验。]
held.no_data: ["For a time there was no data for {name}.", "{name} 有一段时间没有数据。"]
held.gap: ["{name} was not read for {gap:duration}.", "{name} 有 {gap:duration}未被读取。"]
held.in_incident: ["{incident} was open before the drill began.", "演练开始前 {incident} 就未恢复。"]
held.cut_short: [The drill did not run long enough to tell., 演练未能持续到足以得出结论。]
