# A qdisc cannot expire. So it acts only on the class 4d55:4, which gets only what an expiring rule sends it.

# Gives the pod's interface the root qdisc "$@".
add_root_queue() {
  device=$({ ip -4 route show default; ip -6 route show default; } | sed -n 's/.* dev \([^ ]*\).*/\1/p' | head -n 1)
  # A path, since a busybox shell would run its own tc, which cannot add a qdisc.
  tc=$(which tc) || fail "tc is not in the fault image"
  root=$("$tc" qdisc show dev "$device" root) || fail "tc could not read the qdisc of $device"
  # Only the kernel's default qdisc has the handle 0.
  case $root in
    "qdisc "*" 0: root"*) ;;
    *) fail "$device has a root qdisc of its own, which Muster does not replace: $root" ;;
  esac
  add_queue qdisc root handle 4d55: "$@"
  queued=yes
}

# Adds a qdisc or a class ($1). $modules names what the kernel needs for it.
add_queue() {
  kind=$1 && shift
  why=$("$tc" "$kind" add dev "$device" "$@" 2>&1) || case $why in
    *"kind is unknown"* | *"No such file"*) fail "the node's kernel lacks $modules" ;;
    *) fail "tc could not add the queue: $why" ;;
  esac
}

add_delay() {
  modules="netem or prio (the modules sch_netem and sch_prio)"
  add_root_queue prio bands 4
  add_queue qdisc parent 4d55:4 netem delay "$1ms" limit 100000
}
