# The main process of a probe's pod. It sends the same GET a few times a second, and ends by itself.
#
#   $1 $2 $3  the address, the port and the Host header of the Service
#   $4        the path, which is only ever data
#   $5 $6 $7  the seconds between requests, that one may take, and that all of this lasts
#
# It prints "muster request NUMBER SENT_MS STATUS TOOK_MS" for each, with the status 0 if no whole answer came.
# It uses nc, since wget would follow a redirect away from the Service.

address=$1 port=$2 host=$3 path=$4 pause=$5 patience=$6 lifetime=$7

# This has the connection as its input and output, and reports on stderr. It starts no child, so the timeout ends it all.
exchange='
  printf "GET %s HTTP/1.1\r\nHost: %s\r\nUser-Agent: muster-probe\r\nConnection: close\r\n\r\n" "$2" "$1"
  IFS=$3 length=0
  read -r _ status _
  while read -r name value _ && [ -n "$name" ]; do
    case $name in [Cc]ontent-[Ll]ength:) length=$value ;; esac
  done
  case $status:$length in [1-5][0-9][0-9]:[0-9]*) echo "$status $length" >&2 ;; *) exit ;; esac
  exec wc -c >&2
'
separators=$(printf ' \r')

# An old busybox has only /proc/uptime, which counts in steps of 10 ms.
clock() {
  time=$EPOCHREALTIME
  [ -n "$time" ] || read -r time _ </proc/uptime
  fraction=${time#*.}00
  now=$((${time%.*} * 1000 + 1${fraction:0:3} - 1000))
}

get() {
  set -- $(timeout -s KILL "$patience" nc "$address" "$port" -e sh -c "$exchange" sh "$host" "$path" "$separators" 2>&1)
  [ "$#" = 3 ] && [ "$3" -ge "$2" ] && status=$1 || status=0
} 2>/dev/null

request() {
  sent=$now
  get
  clock
  echo "muster request $1 $((sent - began)) $status $((now - sent))"
}

set -f
for tool in nc timeout wc sleep; do
  command -v "$tool" >/dev/null || { echo "muster error $tool is not in the fault image"; exit 1; }
done
trap exit TERM

# A new pod's network may take a moment to be let through.
for _ in 1 2 3; do
  get
  [ "$status" = 0 ] || break
  sleep 0.5
done

clock
began=$now number=0
while [ $((now - began)) -lt $((lifetime * 1000)) ]; do
  request "$number" &  # one that hangs does not hold up the next
  number=$((number + 1))
  sleep "$pause"
  clock
done
wait
