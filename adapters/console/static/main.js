import { Failure, fetchReport, fetchRoom, submit } from "./api.js";
import { createComposer } from "./composer.js";
import { byId, html } from "./dom.js";
import { createFeed } from "./feed.js";
import { createPeople } from "./people.js";
import { translatePage, words } from "./words.js";

const PAUSE_MS = 50;
const RETRY_MS = 500;

// Kept for this tab, so that a reload does not turn a developer into the first person on the list.
let account = sessionStorage.getItem("account");
let shown = null;
let waiting = new AbortController();
const trouble = { polling: null, sending: null };

const feed = createFeed((tap) => send("taps", tap));
const people = createPeople(speakAs);
const composer = createComposer((text) => {
  feed.follow();
  return send("messages", { text });
});

function speakAs(chosen) {
  account = chosen;
  if (chosen) sessionStorage.setItem("account", chosen);
  else sessionStorage.removeItem("account");
  waiting.abort();
}

function report(news) {
  Object.assign(trouble, news);
  const text = words.notices[trouble.polling ?? trouble.sending] ?? "";
  if (byId("notice").textContent !== text) byId("notice").textContent = text;
}

/** Resolves to whether the server took it. */
async function send(path, submission) {
  try {
    await firstPoll; // it tells who is speaking
    await submit(path, { ...submission, account });
    report({ sending: null });
    return true;
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    report({ sending: [400, 413].includes(error.status) ? "refused" : "unsent" });
    return false;
  }
}

async function saveReport(task) {
  try {
    const href = URL.createObjectURL(new Blob([await fetchReport(account, task)], { type: "text/html" }));
    html("a", { href, download: `game-day-${task}.html` }).click();
    URL.revokeObjectURL(href);
    report({ sending: null });
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    report({ sending: error.status === 404 ? "noReport" : "unsent" });
  }
}

function show(room) {
  account ??= room.viewer;
  // An answer that was on its way during a switch of person holds the previous person's private cards.
  if (room === shown || room.viewer !== account) return;
  shown = room;
  // An alert may be waiting before anyone has said or tapped anything.
  const welcoming = room.entries.every((entry) => entry.card && !entry.card.task);
  people.show(room);
  composer.show(room);
  feed.show(room, welcoming);
}

async function poll() {
  // A browser allows six connections to a host, so a tab that nobody looks at holds none.
  if (document.hidden && shown) return document.addEventListener("visibilitychange", poll, { once: true });
  waiting = new AbortController();
  try {
    const room = await fetchRoom(account, !trouble.polling, waiting.signal);
    show(room);
    report({ polling: room.viewer === null ? "nobody" : null });
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    if (waiting.signal.aborted) return;
    if (error.status === 403 && account) speakAs(null); // the staff list has lost that account
    else report({ polling: { 401: "token", 503: "store" }[error.status] ?? "gone" });
  } finally {
    if (trouble.polling !== "token") setTimeout(poll, trouble.polling ? RETRY_MS : PAUSE_MS);
  }
}

// After a restart on the same port the new address differs only in its fragment, which loads nothing by itself.
addEventListener("hashchange", () => location.reload());
addEventListener("report", (event) => saveReport(event.detail));
translatePage();
const firstPoll = poll();
