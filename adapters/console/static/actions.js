// A card's input and buttons. Each button keeps the value that it was drawn with.

import { html, onEnter, redrawing } from "./dom.js";
import { words } from "./words.js";

// A button that has only just appeared under the pointer, or was only just pressed, is not what a click was meant for.
const SETTLE_MS = 400;

export function createActions(onTap) {
  const input = html("input", {
    type: "text",
    autocomplete: "off",
    enterkeyhint: "send",
    "aria-label": words.feedback,
  });
  const buttons = html("div", { class: "buttons" });
  const node = html("footer", {}, [buttons]);
  let reject;

  async function tap({ action, value }) {
    const feedback = input.isConnected ? input.value.trim() : "";
    const taken = await onTap({ action, value, feedback });
    if (taken && action === "reject" && input.value.trim() === feedback) input.value = "";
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

  const showButtons = redrawing(buttons, (all) => all.map(drawButton));
  onEnter(input, () => {
    if (reject && input.value.trim()) tap(reject);
  });

  function show(card) {
    node.hidden = !card.feedback_hint && card.buttons.length === 0;
    input.placeholder = card.feedback_hint;
    if (!card.feedback_hint) input.remove();
    else if (!input.isConnected) node.prepend(input);
    showButtons(card.buttons);
    reject = card.buttons.find((button) => button.action === "reject");
  }

  return { node, show };
}
