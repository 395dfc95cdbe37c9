# The test card of `muster doctor --send`.
round_trip.card: ["A test from muster doctor. It changes nothing.", "这是 muster doctor 发出的测试，不会做任何变更。"]
round_trip.button: [Got it, 收到]
round_trip.tapped: ["The tap arrived, from {who}.", "已收到 {who} 的点击。"]
round_trip.over: [This test is over., 这次测试已结束。]
