"""What the probe's script makes of whole and broken answers, with the real image's tools."""

from bot.execution.probe_pods import RUNNER
from tests.support.sandbox import IMAGE, escape

OK = "HTTP/1.1 200 OK\r\n"
CHUNKED = f"{OK}Transfer-Encoding: chunked\r\n\r\n"
ANSWERS = {
    f"{OK}Content-Length: 2\r\n\r\nok": 200,
    f"{OK}\r\nup to the close": 200,
    "HTTP/1.1 502 Bad Gateway\r\nContent-Length: 0\r\n\r\n": 502,
    "HTTP/1.1 204 No Content\r\nTransfer-Encoding: chunked\r\n\r\n": 204,
    f"{CHUNKED}0\r\n\r\n": 200,
    f"{CHUNKED}2000\r\n{'x' * 0x2000}\r\n0\r\n\r\n": 200,
    f"{CHUNKED}2\r\nok\r\n0000;last\r\nServer-Timing: db;dur=5\r\n\r\n": 200,
    CHUNKED: 0,
    f"{CHUNKED}9\r\nok": 0,
    f"{CHUNKED}1\r\n0\r\n": 0,
    f"{CHUNKED}4\r\n10\r\n\r\n": 0,
    f"{OK}transfer-encoding:gzip, Chunked\r\n\r\n2\r\nok\r\n": 0,
    f"{OK}Content-Length: 9\r\n\r\nok": 0,
    f"{OK}CONTENT-LENGTH:9\r\n\r\nok": 0,
    f"{OK}Content-Type: text/pl": 0,
}
# The path is the number of the answer. Each run of the probe lasts for one request.
SERVER = 'read -r _ path _; while read -r line && [ "${#line}" -gt 1 ]; do :; done; cat "/tmp$path"'
SCRIPT = """runner=$1 server=$2 number=0; shift 2
nc -ll -p 8080 -e sh -c "$server" &
until netstat -ltn | grep -q :8080; do sleep 0.1; done
for answer; do
  printf %s "$answer" >/tmp/$number
  sh -c "$runner" probe 127.0.0.1 8080 host /$number 1 30 1 >/tmp/$number.log &
  probes="$probes $!" logs="$logs /tmp/$number.log" number=$((number + 1))
done
wait $probes; grep -h "^muster request 0 " $logs"""


def test_only_a_whole_answer_counts(real_sandbox):
    sandbox, command = real_sandbox, ["sh", "-c", SCRIPT, "sh", RUNNER, SERVER, *ANSWERS]
    container = {"name": "probe", "image": IMAGE, "command": list(map(escape, command))}
    spec = {"containers": [container], "restartPolicy": "Never"}
    sandbox.create({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "probe"}, "spec": spec})
    sandbox.until(lambda: sandbox.get("Pod", "probe")["status"]["phase"] in ("Succeeded", "Failed"), 120)

    log = sandbox.cluster.logs(sandbox.cluster.get("Pod", sandbox.namespace, "probe"), "probe")

    assert dict(zip(ANSWERS, (int(line.split()[4]) for line in log.splitlines()), strict=True)) == ANSWERS
