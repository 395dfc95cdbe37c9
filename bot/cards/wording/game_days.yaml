# Game days, and the parent tasks that run them.
command.game-day: ["game day on {target}", "{target} 演练日"]
command.game_day_file: ["game day {name}", "演练日 {name}"]
command.game_day_steps: ["game day on {target}: {steps}", "{target} 演练日：{steps}"]
