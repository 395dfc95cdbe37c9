// The conversation. An entry keeps its node for as long as it is in the room, and with it focus and selection.

import { createCard } from "./card.js";
import { byId, html, icon } from "./dom.js";
import { avatar, rolesOf } from "./people.js";
import { language, words } from "./words.js";

const NEAR_BOTTOM_PX = 48;
const clock = new Intl.DateTimeFormat(language, { hour: "2-digit", minute: "2-digit", hourCycle: "h23" });

const idOf = (entry) => `${entry.kind}:${entry.key}`;

function row(portrait, byline, content) {
  return html("div", { class: "entry" }, [portrait, html("p", { class: "byline" }, byline), content]);
}

function messageView({ account, text, sent_at }, members) {
  const author = members.find((member) => member.account === account) ?? { name: account, roles: [] };
  const byline = [
    html("b", {}, author.name),
    html("span", {}, rolesOf(author)),
    html("time", {}, clock.format(sent_at * 1000)),
  ];
  return { node: row(avatar(author, members), byline, html("p", { class: "bubble" }, text)) };
}

function cardView(entry, onTap, onMention) {
  const card = createCard(onTap, onMention);
  const portrait = html("img", { class: "avatar", src: "/console/icon.svg", alt: "" });
  const privacy = entry.private && html("span", { class: "private" }, [icon("lock"), html("span", {}, words.private)]);
  return { node: row(portrait, [html("b", {}, "Muster"), privacy], card.node), card };
}

/** The entry that shows each task or incident, by its id: the first, since notices about it come later. */
function homesOf(entries) {
  const named = entries.filter((entry) => entry.card?.reference);
  return new Map(named.reverse().map((entry) => [entry.card.task ?? entry.card.reference, idOf(entry)]));
}

/** Makes `nodes` the children of `parent`, without moving one that is in its place: a move would cost it the focus. */
function arrange(parent, nodes) {
  for (const child of [...parent.children]) if (!nodes.includes(child)) child.remove();
  nodes.forEach((node, index) => {
    if (parent.children[index] !== node) parent.insertBefore(node, parent.children[index] ?? null);
  });
}

export function createFeed(onTap) {
  const [scroller, welcome, feed, unseen] = ["scroller", "welcome", "feed", "unseen"].map(byId);
  let views = new Map();
  let homes = new Map();
  let height = scroller.clientHeight;

  // Measured with the height that the reader last saw, so that a keyboard sliding in does not end the following.
  const atBottom = () => scroller.scrollHeight - scroller.scrollTop - height < NEAR_BOTTOM_PX;

  function follow() {
    if (welcome.hidden) scroller.scrollTop = scroller.scrollHeight;
    unseen.hidden = true;
  }

  function reveal(name) {
    const { node } = views.get(homes.get(name)).card;
    node.scrollIntoView({ block: "center" });
    node.focus({ preventScroll: true });
  }

  function viewOf(entry, members) {
    const id = idOf(entry);
    const view = views.get(id) ?? (entry.card ? cardView(entry, onTap, reveal) : messageView(entry, members));
    view.card?.show(entry.card, (name) => homes.has(name) && homes.get(name) !== id);
    return [id, view];
  }

  function show({ entries, members }, welcoming) {
    const following = views.size === 0 || !welcome.hidden || atBottom();
    const before = views;
    homes = homesOf(entries);
    views = new Map(entries.map((entry) => viewOf(entry, members)));
    arrange(
      feed,
      [...views.values()].map((view) => view.node),
    );
    welcome.hidden = !welcoming;
    if (following) follow();
    else if ([...views.keys()].some((id) => !before.has(id))) unseen.hidden = false;
  }

  unseen.addEventListener("click", follow);
  scroller.addEventListener("scroll", () => (unseen.hidden ||= atBottom()));
  new ResizeObserver(() => {
    if (atBottom()) follow();
    height = scroller.clientHeight;
  }).observe(scroller);

  return { show, follow };
}
