// A drill's metric. Places are percentages, so the plot stretches with its card while the figures keep their size.

import { html, svg } from "./dom.js";
import { language, words } from "./words.js";

const MOST_INTERVALS = 4;
const LARGEST_COUNT = 50;
const LABEL_WIDTH_PERCENT = 20;

const exact = new Intl.NumberFormat(language, { maximumFractionDigits: 2 });
const compact = new Intl.NumberFormat(language, { notation: "compact", maximumSignificantDigits: 3 });
const figure = (value) => (Math.abs(value) < 10_000 ? exact : compact).format(value);
const percent = (place) => `${place}%`;

function elapsed(seconds) {
  const whole = Math.round(seconds);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

/** Round figures that span zero and all the values. Whole numbers get whole figures: there is no half pod. */
function axisTicks(values) {
  const [low, high] = [Math.min(0, ...values), Math.max(0, ...values)];
  const rough = Math.max((high - low) / MOST_INTERVALS, values.every(Number.isInteger) ? 1 : 0.01);
  const magnitude = 10 ** Math.floor(Math.log10(rough));
  const step = [1, 2, 5, 10].map((factor) => factor * magnitude).find((size) => size >= rough);
  const first = Math.floor(low / step);
  const intervals = Math.max(Math.ceil(high / step) - first, 1);
  return Array.from({ length: intervals + 1 }, (_, index) => (first + index) * step);
}

/** Each run of one phase. Neighbours meet halfway between their samples. */
function phaseBands(points) {
  const bands = [];
  points.forEach(({ phase, x }, index) => {
    const previous = bands.at(-1);
    if (previous?.phase === phase) return;
    const from = previous ? (points[index - 1].x + x) / 2 : 0;
    if (previous) previous.to = from;
    bands.push({ phase, from, to: 100 });
  });
  return bands;
}

/** Over the middle of its band, unless that would push it off the plot or into a neighbour's label. */
function labelPlace({ from, to }) {
  const narrow = to - from < LABEL_WIDTH_PERCENT;
  if (narrow && from === 0) return { x: 0, "text-anchor": "start" };
  if (narrow && to === 100) return { x: "100%", "text-anchor": "end" };
  const margin = from === 0 || to === 100 ? 0 : LABEL_WIDTH_PERCENT * 1.5;
  return { x: percent(Math.min(Math.max((from + to) / 2, margin), 100 - margin)), "text-anchor": "middle" };
}

function drawBand(band) {
  return svg("g", { class: `band ${band.phase}` }, [
    svg("rect", { x: percent(band.from), width: percent(band.to - band.from), height: "100%" }),
    svg("text", { ...labelPlace(band), y: -7 }, words.phases[band.phase]),
  ]);
}

function drawTick(value, y) {
  return svg("g", { class: "tick" }, [
    svg("line", { x2: "100%", y1: percent(y), y2: percent(y) }),
    svg("text", { x: -7, y: percent(y), dy: "0.35em", "text-anchor": "end" }, figure(value)),
  ]);
}

function drawSeries(points) {
  // A count jumps from one value to the next; a slope would show values that never were.
  const counted = points.every(({ value }) => Number.isInteger(value) && value <= LARGEST_COUNT);
  const [first, last] = [points[0], points.at(-1)];
  const moves = points.slice(1).map(({ x, y }, index) => {
    const halfway = (points[index].x + x) / 2;
    return counted ? `H${halfway}V${y}H${x}` : `L${x} ${y}`;
  });
  const path = `M${first.x} ${first.y}${moves.join("")}`;
  return [
    svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none" }, [svg("path", { class: "series", d: path })]),
    svg("circle", { cx: percent(last.x), cy: percent(last.y), r: 3.5 }),
  ];
}

function drawTimes(duration) {
  const marks =
    duration > 0
      ? [
          [0, "start"],
          [100, "end"],
        ]
      : [[0, "start"]];
  return marks.map(([x, anchor]) =>
    svg("text", { x: percent(x), y: "100%", dy: 16, "text-anchor": anchor }, elapsed((duration * x) / 100)),
  );
}

function describe(points, unit) {
  const ranges = phaseBands(points).map(({ phase }) => {
    const values = points.filter((point) => point.phase === phase).map((point) => point.value);
    const ends = new Set([Math.min(...values), Math.max(...values)].map(figure));
    return `${words.phases[phase]} ${[...ends].join("–")} ${unit}`.trim();
  });
  return ranges.join(", ");
}

export function drawChart({ label, unit, samples }) {
  const measured = samples.filter((sample) => Number.isFinite(sample.value));
  if (measured.length === 0) return [];
  const ticks = axisTicks(measured.map((sample) => sample.value));
  const start = measured[0].seconds;
  const duration = measured.at(-1).seconds - start;
  const x = (seconds) => (100 * (seconds - start)) / (duration || 1);
  const y = (value) => (100 * (ticks.at(-1) - value)) / (ticks.at(-1) - ticks[0]);
  const points = measured.map((sample) => ({ ...sample, x: x(sample.seconds), y: y(sample.value) }));
  const latest = `${figure(points.at(-1).value)} ${unit}`;
  return [
    html("figcaption", {}, [html("span", {}, label), html("b", {}, latest)]),
    svg("svg", { class: "plot", role: "img", "aria-label": `${label}: ${describe(points, unit)}` }, [
      ...phaseBands(points).map(drawBand),
      ...ticks.map((value) => drawTick(value, y(value))),
      ...drawSeries(points),
      ...drawTimes(duration),
    ]),
  ];
}
