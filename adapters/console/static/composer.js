// The two ways to say something: the text field and the examples.

import { byId, html, onEnter, redrawing } from "./dom.js";
import { words } from "./words.js";

export function createComposer(say) {
  const draft = byId("draft");
  const toggle = byId("all-examples");
  const expand = (expanded) => toggle.setAttribute("aria-expanded", expanded);
  let wasEmpty;

  async function sendDraft() {
    const text = draft.value.trim();
    if (!text) return;
    draft.value = "";
    expand(false);
    if (!(await say(text))) draft.value = [text, draft.value].filter(Boolean).join("\n");
  }

  function example(text) {
    const button = html("button", { type: "button" }, text);
    button.addEventListener("click", (event) => {
      if (event.detail > 1) return; // the second half of a double click
      expand(false);
      say(text);
    });
    return html("li", {}, [button]);
  }

  const drawExamples = redrawing(byId("example-list"), (examples) => examples.map(example));
  toggle.addEventListener("click", () => expand(toggle.getAttribute("aria-expanded") !== "true"));
  onEnter(draft, sendDraft);
  byId("composer").addEventListener("submit", (event) => {
    event.preventDefault();
    sendDraft();
  });

  function show({ viewer, members, examples, entries }) {
    const speaker = members.find((member) => member.account === viewer);
    draft.placeholder = speaker ? words.messageAs(speaker.name) : "";
    byId("examples").hidden = examples.length === 0;
    drawExamples(examples);
    const empty = entries.length === 0;
    if (empty !== wasEmpty) expand(empty);
    wasEmpty = empty;
  }

  return { show };
}
