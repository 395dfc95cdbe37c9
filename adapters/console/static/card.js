// A card, redrawn part by part: a chart that grows must not replace the button that is being pressed.

import { drawChart } from "./chart.js";
import { createActions } from "./actions.js";
import { html, icon, redrawing } from "./dom.js";
import { words } from "./words.js";

const TONE_ICONS = {
  neutral: "info",
  waiting: "clock",
  working: "spinner",
  good: "check",
  warning: "alert",
  bad: "cross",
};
const STAGE_ICONS = { done: "check", active: "spinner", todo: "ring", failed: "cross" };
// A task or an incident. An id in brackets is a person's: Dev (E1002).
const MENTION = /(?<![\w(（-])((?:E|INC-)\d+(?:\.\d+)?)(?![\w-])/;

/** `text` in pieces, each with the id of the card that it names, if `isShown` says that there is one to go to. */
function withMentions(text, isShown) {
  return text.split(MENTION).map((piece, index) => {
    const [id] = piece.split(".");
    return { text: piece, id: index % 2 && isShown(id) ? id : null };
  });
}

function drawText(pieces) {
  return pieces.map(({ text, id }) => (id ? html("a", { href: location.href, "data-mention": id }, text) : text));
}

function drawTitle(title) {
  const [, env, rest] = title.match(/^([A-Z]+)( · .*)$/s) ?? [];
  if (!env) return html("h2", {}, title);
  return html("h2", {}, [html("span", { class: "env", "data-env": env }, env), html("span", {}, rest)]);
}

function drawHeader(title, reference, tone) {
  return [
    icon(TONE_ICONS[tone], words.tones[tone]),
    drawTitle(title),
    reference && html("span", { class: "reference" }, drawText(reference)),
  ];
}

function drawLine({ pieces, style }) {
  const text = html("span", {}, drawText(pieces));
  return html("p", { class: `line ${style}` }, [style === "warning" && icon("alert"), text]);
}

function drawStage({ label, status }) {
  return html("li", { "data-status": status }, [
    icon(STAGE_ICONS[status], words.statuses[status]),
    html("span", {}, label),
  ]);
}

export function createCard(onTap, onMention) {
  const header = html("header");
  const lines = html("div", { class: "lines" });
  const excerpt = html("pre", { class: "excerpt", role: "group", tabindex: 0, "aria-label": words.excerpt });
  const chart = html("figure", { class: "chart", "aria-live": "off" });
  const stages = html("ol", { class: "stages", "aria-label": words.stages });
  const actions = createActions(onTap);
  const body = html("div", { class: "body" }, [lines, excerpt, chart, stages]);
  const node = html("article", { class: "card", tabindex: -1 }, [header, body, actions.node]);

  const showHeader = redrawing(header, drawHeader);
  const showLines = redrawing(lines, (all) => all.map(drawLine));
  const showExcerpt = redrawing(excerpt, (text) => text && html("code", {}, text));
  const showChart = redrawing(chart, (series) => series && [series, ...(series.beside ?? [])].flatMap(drawChart));
  const showStages = redrawing(stages, (all) => all.map(drawStage));

  node.addEventListener("click", (event) => {
    if (!event.target.dataset.mention) return;
    event.preventDefault();
    onMention(event.target.dataset.mention);
  });

  function show(card, isShown) {
    const hadFocus = node.contains(document.activeElement);
    node.setAttribute("aria-label", `${card.title} ${card.reference}`.trim());
    Object.assign(node.dataset, { tone: card.tone, task: card.task ?? "", state: card.state ?? "" });
    showHeader(card.title, card.reference && withMentions(card.reference, isShown), card.tone);
    showLines(card.lines.map(({ text, style }) => ({ pieces: withMentions(text, isShown), style })));
    showExcerpt(card.excerpt);
    showChart(card.chart);
    showStages(card.stages);
    actions.show(card);
    // Focus falls to the card, never to a new button, where a key press would confirm a plan that was not read.
    if (hadFocus && !node.contains(document.activeElement)) node.focus({ preventScroll: true });
  }

  return { node, show };
}
