# What the admins are told about the policies.
policy.not_loaded: ["The policy was not loaded, so the last good one stays in force. The staff list is up to date. {why}", "策略未能加载，继续使用上一份有效的策略。人员名单已是最新。{why}"]
policy.unmatched: ["A rule protects nothing. {why}", "有一条规则没有生效对象。{why}"]
