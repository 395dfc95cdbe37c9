# ROUTES  a line for each group of addresses: "ADDRESS,ADDRESS PORT,PORT". "any" stands for every address.
# NAME    "NAME PORT,PORT", if there is a name. It is looked up again and again, since its addresses may change.
# PROBE   "HOST PORT", where a TCP handshake is answered.
# MESHED  "yes" if a proxy in the pod carries its connections.

# Prints the addresses of a name, as the pod's own resolver would find them.
resolve() {
  case $1 in *:*) echo "$1"; return ;; *[!0-9.]*) ;; *) echo "$1"; return ;; esac
  for domain in $(sed -n 's/^search //p' /etc/resolv.conf) ""; do
    nslookup -timeout=1 "$1.$domain" 2>/dev/null | sed -n '/^Name:/,$ s/^Address: \([0-9a-f.:]*\)$/\1/p' | grep . && return
  done
}

# Runs "$@" with $address and $port set. No handshake of this container's is ever completed, so the dependency sees no
# connection: MySQL, for one, bans a host that makes a hundred and leaves without a word.
probing() {
  port=${PROBE#* } address=$(resolve "${PROBE% *}" | sort -t: -k2 | head -n 1)
  [ -n "$address" ] && nft -f - <<RULES || return
table inet muster-probe-$$ {
  chain outgoing {
    type filter hook output priority mangle
    meta skgid $(id -g) tcp dport $port tcp flags & (syn | rst) == 0 reject with tcp reset
  }
}
RULES
  "$@"
  nft delete table inet "muster-probe-$$"
}

# Prints a line if the dependency answers within $1 seconds, even with a refusal.
handshake() {
  case $(nc -w "$1" "$address" "$port" -e true 2>&1) in "" | *reset* | *refused*) echo answered ;; esac
}

# Prints the percentage of $1 handshakes that get no answer. It takes a second.
handshakes_lost() {
  { for _ in $(seq "$1"); do handshake 1 & done; sleep 1; } | awk -v sent="$1" 'END { print 100 - 100 * NR / sent }'
}

# Makes the table $1. $2 is done to what the pod sends to the dependency, and $3 to what comes back.
aim() {
  [ -n "$(probing handshake 2)" ] ||
    fail "${PROBE% *} does not resolve, or does not answer on port ${PROBE#* }, so the effect could not be measured"
  # Whoever calls the pod gets an answer, be it the kubelet or the dependency itself.
  served=$(netstat -ltn | sed -n 's/^tcp *[0-9]* *[0-9]* *[^ ]*:\([0-9]*\) .*/\1,/p' | sort -u | tr -d '\n')0
  # Through a proxy each packet arrives twice, and only the application's leg has the address that it asked for.
  [ "$MESHED" = yes ] && other_leg="iif != lo" || other_leg="iif lo"
  # Before NAT, which would hide the address of a connection that goes to a proxy.
  add_rules "$1" <<RULES
chain sent { $2; }
chain received { $3; }
chain outgoing {
  type filter hook output priority raw
  meta l4proto != { tcp, udp } accept
  oif lo accept
  th dport 53 accept
  tcp sport { $served } accept
}
chain incoming {
  type filter hook input priority filter
  meta l4proto != { tcp, udp } accept
  $other_leg accept
  iif lo tcp flags rst accept
  ip saddr 127.0.0.0/8 accept
  ip6 saddr ::1 accept
  th sport 53 accept
  tcp dport { $served } accept
}
RULES
}

add_route() {
  case $1 in
    any) to="" from="" ;;
    *:*) to="ip6 daddr { $1 }" from="ip6 saddr { $1 }" ;;
    *) to="ip daddr { $1 }" from="ip saddr { $1 }" ;;
  esac
  why=$(nft -f - 2>&1 <<RULES
add rule inet $table outgoing meta nfproto @armed $to th dport { $2 } goto sent
add rule inet $table incoming meta nfproto @armed $from th sport { $2 } goto received
RULES
  ) || fail "nft could not add the rules: $why"
}

# Puts the fault in force, and follows the name until the end. An old address stays, for connections that are open.
follow() {
  set -- $ROUTES
  while [ $# -gt 0 ]; do add_route "$1" "$2" && shift 2; done
  while :; do
    set -- $NAME
    for found in ${1:+$(resolve "$1")}; do
      case "$known " in *" $found "*) ;; *) add_route "$found" "$2" && known="$known $found" ;; esac
    done
    sleep 1
  done
}
