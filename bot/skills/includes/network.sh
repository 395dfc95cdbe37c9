fail() { echo "muster error $1"; exit 1; }

# The cluster's DNS server is the one peer that every pod has, whatever the network plugin and its policies.
# Asks it five questions that it answers by itself, and prints the milliseconds of each answer within $1 seconds.
round_trips() {
  nslookup -debug -timeout="$1" -retry=1 -type=a -type=aaaa -type=txt -type=mx -type=srv \
    muster.svc.cluster.local. 2>&1 | sed -n 's/^Query #[0-9]* completed in \([0-9]*\)ms.*/\1/p'
}

# Prints the percentage that is lost of 5 × $1 round trips. It takes a second.
round_trips_lost() {
  { for _ in $(seq "$1"); do round_trips 1 & done; sleep 1; } | awk -v sent=$((5 * $1)) 'END { print 100 - 100 * NR / sent }'
}

require_round_trips() {
  for _ in 1 2 3; do [ -z "$(round_trips 1)" ] || return 0; done
  fail "the pod's DNS server does not answer, so the effect could not be measured"
}

# Makes the table $1 of the chains on standard input, and removes it at the end. Rules outlive a killed container,
# so each has to match @armed, which the kernel empties at the deadline. A timeout of 0 would mean never.
add_rules() {
  table=$1
  trap clear_up EXIT
  trap exit TERM
  why=$({
    echo "table inet $table {"
    echo "set armed { type nf_proto; timeout $((MUSTER_LEFT + 1))s; elements = { ipv4, ipv6 }; }"
    cat
    echo "}"
  } | nft -f - 2>&1) || fail "nft could not add the rules: $why"
}

clear_up() {
  nft delete table inet "$table"
  [ -z "$queued" ] || "$tc" qdisc del dev "$device" root handle 4d55:
} 2>/dev/null

hold() { while :; do sleep 1; done; }
