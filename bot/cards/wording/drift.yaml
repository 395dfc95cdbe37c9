# What the next release will do to a change.
drift.sync: ["Managed by {manager}: its next sync or release puts back what Git has.", "由 {manager} 管理：下次同步或发布时，会改回 Git 中的值。"]
drift.not_in_chart: ["The Helm release {release} does not own this field now, so its chart may disagree with it.", "该字段目前不归 Helm release {release} 管理，chart 可能与它不一致。"]
drift.commit: ["To keep it, commit to {kind} {name}: {change}", "如需保留，请在 {kind} {name} 的源配置中提交：{change}"]
drift.set: ["{field}: {value}", "{field}: {value}"]
drift.image: ["{field}: {image:image}", "{field}: {image:image}"]
drift.remove: ["remove {field}", "删除 {field}"]
drift.unshown: ["the value that this gives {field}", "本次给 {field} 设置的值"]
drift.template: ["the pod template of revision {revision}", "版本 {revision} 的 Pod 模板"]
