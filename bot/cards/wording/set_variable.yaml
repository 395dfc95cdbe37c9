right.set-variable: [set a variable of, 修改环境变量]
remedy.set-variable: [another value of a variable, 修改环境变量]
command.set-variable: ["set {variable} to {value} on {target}", "把 {target} 的环境变量 {variable} 改成 {value}"]
