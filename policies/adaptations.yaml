# Rules that adjust a drill to its target, in order. Each says why on the card.
# `when` and `set` are Jinja expressions over the values that docs/skills.md lists.

- when: overlapping
  second_person: true
  why:
    en: "It overlaps with drill {{ overlapping }}, so it needs a second person."
    zh: "与演练 {{ overlapping }} 重叠，需要第二人确认。"

- skills: pod-memory
  when: memory_limit and memory_limit <= 256 and percent > 70
  set: {percent: 70}
  why:
    en: "Cut from {{ asked.percent }}% to {{ percent }}%: under a limit of only {{ memory_limit }} MiB, more would be an OOM kill and not pressure."
    zh: "已从 {{ asked.percent }}% 降到 {{ percent }}%：内存上限只有 {{ memory_limit }} MiB，再高就会直接 OOM，而不是内存压力。"

- skills: pod-network-*
  when: service
  watch: endpoints
  why:
    en: "Also watching the endpoints of the Service {{ service }}, since probes suffer too."
    zh: "探针也会受影响，因此同时观察 Service {{ service }} 的 Endpoint。"

- skills: [pod-cpu, node-cpu]
  when: millicores < 50
  set: {tolerance: 0.7}
  why:
    en: "{{ millicores }}m is close to what can be measured, so the check is wider."
    zh: "{{ millicores }}m 接近测量精度，已放宽验证容差。"
