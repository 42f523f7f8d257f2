// The form that edits one shot.

import { words } from "./choices.js";
import { KIND, isWeakerFoot, offered } from "./shots.js";

export const form = document.querySelector("#editor").elements;

export function show(shot) {
  for (const name of KIND) {
    const values = [...new Set([...offered(shot, name), shot[name]])];
    if (values.join() !== [...form[name].options].map((option) => option.value).join()) {
      form[name].replaceChildren(...values.map((value) => new Option(words.get(value) ?? value, value)));
    }
    form[name].value = shot[name];
  }
  form.side.value = shot.side;
  // Minutes are stored from 0, as the source counts them.
  if (document.activeElement !== form.minute) form.minute.value = shot.minute + 1;
  form.scored.checked = shot.result === "goal";
  form.weak.disabled = !shot.body_part.endsWith("_foot");
  form.weak.checked = isWeakerFoot(shot);
  document.querySelector("#editor fieldset").disabled = shot.result === "own_goal";
}

// The edit that a field of the form stands for.
export function editOf(field) {
  if (field === form.minute) return { minute: field.valueAsNumber - 1 };
  return { [field.name]: field.type === "checkbox" ? field.checked : field.value };
}

export function remarkOn(shot, figures) {
  if (shot?.result === "own_goal") return "An own goal is no attempt. It only changes the score.";
  if (figures?.xg === null) return "No shot like this is in the data, so it has no xG and counts for nothing.";
  if (figures?.is_rough) return "Few shots like this are in the data, so its xG is rough.";
  if (shot?.situation === "direct_freekick") return "A direct free kick stays outside the box.";
  if (shot?.last_action === "rebound") return "A rebound and its side’s previous shot count as one chance: only one of them can score.";
  return "";
}
