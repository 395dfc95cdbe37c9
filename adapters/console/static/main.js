import { Failure, fetchRoom, submit } from "./api.js";
import { createComposer } from "./composer.js";
import { byId } from "./dom.js";
import { createFeed } from "./feed.js";
import { createPeople } from "./people.js";
import { translatePage, words } from "./words.js";

const POLL_MS = 500;

// Kept for this tab, so that a reload does not turn a developer into the first person on the list.
let account = sessionStorage.getItem("account");
let shown = null;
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
  try {
    const room = await fetchRoom(account);
    show(room);
    report({ polling: room.viewer === null ? "nobody" : null });
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    if (error.status === 403 && account) speakAs(null); // the staff list has lost that account
    else report({ polling: { 401: "token", 503: "store" }[error.status] ?? "gone" });
  } finally {
    if (trouble.polling !== "token") setTimeout(poll, POLL_MS);
  }
}

// After a restart on the same port the new address differs only in its fragment, which loads nothing by itself.
addEventListener("hashchange", () => location.reload());
translatePage();
const firstPoll = poll();
