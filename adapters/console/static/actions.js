// A card's input and buttons. Each button keeps the value that it was drawn with.

import { html, onEnter, redrawing } from "./dom.js";
import { words } from "./words.js";

// A button that has only just appeared under the pointer, or was only just pressed, is not what a click was meant for.
const SETTLE_MS = 400;

/** The button that Enter presses. A reason to break glass has none, since only a click may confirm. */
function submitOf(buttons) {
  const named = (action) => buttons.find((button) => button.action === action);
  return named("answer") ?? (named("confirm")?.takes_text ? undefined : named("reject"));
}

export function createActions(onTap) {
  const input = html("input", {
    type: "text",
    autocomplete: "off",
    enterkeyhint: "send",
    "aria-label": words.feedback,
  });
  const buttons = html("div", { class: "buttons" });
  const node = html("footer", {}, [buttons]);
  let submit;

  async function tap({ action, value }) {
    const feedback = input.isConnected ? input.value.trim() : "";
    const taken = await onTap({ action, value, feedback });
    if (taken && action !== "confirm" && input.value.trim() === feedback) input.value = "";
  }

  function drawButton(button) {
    const attributes = { type: "button", class: button.style, "aria-disabled": true };
    const element = html("button", attributes, button.label);
    const settle = () => setTimeout(() => element.removeAttribute("aria-disabled"), SETTLE_MS);
    element.addEventListener("click", () => {
      if (element.hasAttribute("aria-disabled")) return;
      element.setAttribute("aria-disabled", true);
      tap(button).finally(settle);
    });
    settle();
    return element;
  }

  function drawReportButton(task) {
    const element = html("button", { type: "button" }, words.report);
    element.addEventListener("click", () => node.dispatchEvent(new CustomEvent("report", { bubbles: true, detail: task })));
    return element;
  }

  const showButtons = redrawing(buttons, (all, reported) => [...all.map(drawButton), reported && drawReportButton(reported)]);
  onEnter(input, () => {
    if (submit && input.value.trim()) tap(submit);
  });

  function show(card) {
    node.hidden = !card.feedback_hint && card.buttons.length === 0 && !card.has_report;
    // What was typed for a question is no feedback on the plan that follows it, and would block Confirm.
    if (card.feedback_hint && card.feedback_hint !== input.placeholder) {
      input.placeholder = card.feedback_hint;
      input.value = "";
    }
    if (!card.feedback_hint) input.remove();
    else if (!input.isConnected) node.prepend(input);
    showButtons(card.buttons, card.has_report && card.task);
    submit = submitOf(card.buttons);
  }

  return { node, show };
}
