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
# It prints the status, and then the promised and the real length of the body, or "chunked" and the body's end.
exchange='
  printf "GET %s HTTP/1.1\r\nHost: %s\r\nUser-Agent: muster-probe\r\nConnection: close\r\n\r\n" "$2" "$1"
  IFS=$3 length=0 coding=
  read -r _ status _
  while read -r name value || exit; [ -n "$name" ]; do
    case $name in
      [Cc][Oo][Nn][Tt][Ee][Nn][Tt]-[Ll][Ee][Nn][Gg][Tt][Hh]) length=${value%%[!0-9]*} ;;
      [Tt][Rr][Aa][Nn][Ss][Ff][Ee][Rr]-[Ee][Nn][Cc][Oo][Dd][Ii][Nn][Gg]) coding=$value ;;
    esac
  done
  case $status:$length:$coding in
    [23]04:*) echo "$status 0 0" >&2 ;;
    [1-5][0-9][0-9]:*[Cc][Hh][Uu][Nn][Kk][Ee][Dd]*) echo "$status chunked" >&2; exec tail -c 1024 >&2 ;;
    [1-5][0-9][0-9]:[0-9]*) echo "$status $length" >&2; exec wc -c >&2 ;;
  esac
'
cr=$(printf '\r') lf='
'

# An old busybox has only /proc/uptime, which counts in steps of 10 ms.
clock() {
  time=$EPOCHREALTIME
  [ -n "$time" ] || read -r time _ </proc/uptime
  fraction=${time#*.}00
  now=$((${time%.*} * 1000 + 1${fraction:0:3} - 1000))
}

# Whether a text ends as a chunked body has to: with a chunk of size 0, any trailers, and an empty line.
has_last_chunk() {
  rest=${1%"$cr$lf$cr"}
  [ "$rest" != "$1" ] || return
  while :; do
    line=${rest##*"$lf"}
    case ${line%%;*} in
      *:*) [ "$rest" != "${rest%"$cr$lf"*}" ] && rest=${rest%"$cr$lf"*} || return ;;
      '' | *[!0]*) return 1 ;;
      *) return 0 ;;
    esac
  done
}

get() {
  answer=$(timeout -s KILL "$patience" nc "$address" "$port" -e sh -c "$exchange" sh "$host" "$path" " :$cr" 2>&1)
  set -- $answer
  if [ "$2" = chunked ]; then has_last_chunk "$answer"; else [ "$#" = 3 ] && [ "$3" -ge "$2" ]; fi && status=$1 || status=0
} 2>/dev/null

request() {
  sent=$now
  get
  clock
  echo "muster request $1 $((sent - began)) $status $((now - sent))"
}

set -f
for tool in nc timeout wc tail sleep; do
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
