// Every node is made here. Text goes in through textContent, so it can never become markup.

export const byId = (id) => document.getElementById(id);

export const html = (tag, attributes, content) => fill(document.createElement(tag), attributes, content);

export const svg = (tag, attributes, content) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, content);

/** `content` is a text, or a list of nodes in which anything falsy is left out. */
function fill(node, attributes = {}, content = []) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  if (Array.isArray(content)) node.append(...content.filter(Boolean));
  else node.textContent = content;
  return node;
}

export function icon(name, label) {
  const meaning = label ? { role: "img", "aria-label": label } : { "aria-hidden": "true" };
  return svg("svg", { class: `icon ${name}`, ...meaning }, [svg("use", { href: `#${name}` })]);
}

/** Returns a function that fills `container` with `draw(...data)`, but only when the data has changed. */
export function redrawing(container, draw) {
  let drawn;
  return (...data) => {
    const wanted = JSON.stringify(data);
    if (wanted === drawn) return;
    drawn = wanted;
    container.replaceChildren(...[draw(...data)].flat().filter(Boolean));
  };
}

export function onEnter(field, act) {
  field.addEventListener("keydown", (event) => {
    // In an input method, Enter picks a candidate. Safari ends the composition first, and says so only by key code.
    const composing = event.isComposing || event.keyCode === 229;
    if (event.key !== "Enter" || event.shiftKey || composing) return;
    event.preventDefault();
    act();
  });
}
