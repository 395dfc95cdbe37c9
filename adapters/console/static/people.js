import { byId, html, redrawing } from "./dom.js";
import { words } from "./words.js";

const AVATAR_COLOURS = 4;

export const rolesOf = (member) => member.roles.map((role) => words.roles[role]).join(", ");

export function avatar(member, members) {
  const colour = Math.max(members.indexOf(member), 0) % AVATAR_COLOURS;
  const [initial = ""] = member.name;
  return html("span", { class: "avatar", "data-colour": colour, "aria-hidden": "true" }, initial.toUpperCase());
}

export function createPeople(onChoose) {
  function choice(member, members) {
    const radio = html("input", { type: "radio", name: "account", value: member.account });
    radio.addEventListener("change", () => onChoose(member.account));
    const caption = [html("b", {}, member.name), html("small", {}, rolesOf(member))];
    return html("label", { class: "person" }, [
      radio,
      avatar(member, members),
      html("span", { class: "who" }, caption),
    ]);
  }

  const draw = redrawing(byId("people"), (members) => members.map((member) => choice(member, members)));

  function show({ members, viewer }) {
    draw(members);
    for (const radio of byId("people").querySelectorAll("input")) radio.checked = radio.value === viewer;
  }

  return { show };
}
