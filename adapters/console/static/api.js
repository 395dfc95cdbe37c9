const TIMEOUT_MS = 15_000;
const token = new URLSearchParams(location.hash.slice(1)).get("token") ?? "";

/** `status` is 0 when no answer came. */
export class Failure extends Error {
  constructor(status) {
    super(`The request failed with status ${status}`);
    this.status = status;
  }
}

async function call(path, { headers, signal, ...options }) {
  let response, body;
  try {
    response = await fetch(`/console/api/${path}`, {
      ...options,
      headers: { ...headers, authorization: `Bearer ${encodeURIComponent(token)}` },
      signal: AbortSignal.any([AbortSignal.timeout(TIMEOUT_MS), ...(signal ? [signal] : [])]),
    });
    body = await response.text();
  } catch {
    throw new Failure(0);
  }
  if (response.status >= 400) throw new Failure(response.status);
  return { status: response.status, etag: response.headers.get("etag"), body };
}

let known = { etag: "", room: null };

/** The room as `account` sees it: the very same object if nothing changed. With `wait`, the answer waits for a change. */
export async function fetchRoom(account, wait, signal) {
  const query = new URLSearchParams({ ...(account && { account }), ...(wait && { wait }) });
  const { status, etag, body } = await call(`room?${query}`, { headers: { "if-none-match": known.etag }, signal });
  if (status !== 304) known = { etag, room: JSON.parse(body) };
  return known.room;
}

export async function fetchReport(account, task) {
  return (await call(`report?${new URLSearchParams({ account, task })}`, {})).body;
}

const unacknowledged = new Map();

/** A submission keeps its key until it is acknowledged, so trying it again cannot count twice. */
export async function submit(path, submission) {
  const content = JSON.stringify([path, submission]);
  if (!unacknowledged.has(content)) unacknowledged.set(content, crypto.randomUUID());
  const body = JSON.stringify({ ...submission, key: unacknowledged.get(content) });
  await call(path, { method: "POST", headers: { "content-type": "application/json" }, body });
  unacknowledged.delete(content);
}
