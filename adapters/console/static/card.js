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

function drawTitle(title) {
  const [, env, rest] = title.match(/^([A-Z]+)( · .*)$/s) ?? [];
  if (!env) return html("h2", {}, title);
  return html("h2", {}, [html("span", { class: "env", "data-env": env }, env), html("span", {}, rest)]);
}

function drawHeader(title, reference, tone) {
  return [
    icon(TONE_ICONS[tone], words.tones[tone]),
    drawTitle(title),
    reference && html("span", { class: "reference" }, reference),
  ];
}

function drawLine({ text, style }) {
  return html("p", { class: `line ${style}` }, [style === "warning" && icon("alert"), html("span", {}, text)]);
}

function drawStage({ label, status }) {
  return html("li", { "data-status": status }, [
    icon(STAGE_ICONS[status], words.statuses[status]),
    html("span", {}, label),
  ]);
}

export function createCard(onTap) {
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
  const showChart = redrawing(chart, (series) => series && drawChart(series));
  const showStages = redrawing(stages, (all) => all.map(drawStage));

  function show(card) {
    const hadFocus = node.contains(document.activeElement);
    node.setAttribute("aria-label", `${card.title} ${card.reference}`.trim());
    Object.assign(node.dataset, { tone: card.tone, task: card.task ?? "", state: card.state ?? "" });
    showHeader(card.title, card.reference, card.tone);
    showLines(card.lines);
    showExcerpt(card.excerpt);
    showChart(card.chart);
    showStages(card.stages);
    actions.show(card);
    // Focus falls to the card, never to a new button, where a key press would confirm a plan that was not read.
    if (hadFocus && !node.contains(document.activeElement)) node.focus({ preventScroll: true });
  }

  return { node, show };
}
