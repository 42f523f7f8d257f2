// The form that edits one shot.

export const choices = JSON.parse(document.querySelector("#choices").textContent);
export const words = new Map(Object.entries(choices.words));
export const form = document.querySelector("#editor").elements;
const KIND = ["situation", "body_part", "last_action"];

export const usualShot = (minute = 45) => ({
  ...Object.fromEntries(KIND.map((name, place) => [name, choices.kinds[0][place]])),
  side: "home", minute, result: "missed_shots", is_assisted: null, foot_shots: null,
});

// The values that can go with the choices before this one, commonest first.
function offered(shot, place) {
  const fits = (kind) => KIND.slice(0, place).every((name, earlier) => kind[earlier] === shot[name]);
  return [...new Set(choices.kinds.filter(fits).map((kind) => kind[place]))];
}

export function show(shot) {
  KIND.forEach((name, place) => {
    const values = [...new Set([...offered(shot, place), shot[name]])];
    if (values.join() !== [...form[name].options].map((option) => option.value).join()) {
      form[name].replaceChildren(...values.map((value) => new Option(words.get(value) ?? value, value)));
    }
    form[name].value = shot[name];
  });
  form.side.value = shot.side;
  // Minutes are stored from 0, as the source counts them.
  if (document.activeElement !== form.minute) form.minute.value = shot.minute + 1;
  form.scored.checked = shot.result === "goal";
  form.weak.disabled = !shot.body_part.endsWith("_foot");
  const [left, right] = shot.foot_shots ?? [0, 0];
  form.weak.checked = !form.weak.disabled && (shot.body_part === "left_foot" ? left < right : right < left);
  document.querySelector("#editor fieldset").disabled = shot.result === "own_goal";
}

export function apply(shot, field) {
  if (field === form.minute) shot.minute = field.valueAsNumber - 1;
  else if (field === form.scored) shot.result = field.checked ? "goal" : "missed_shots";
  else if (field === form.weak) {
    const isLeftFooted = (shot.body_part === "left_foot") !== field.checked;
    shot.foot_shots = isLeftFooted ? choices.usual_foot_shots : [...choices.usual_foot_shots].reverse();
  } else if (field === form.situation) changeSituation(shot, field.value);
  else shot[field.name] = field.value;
  if (field === form.body_part || field === form.last_action) makeFit(shot);
}

// A shot remembers what it was in each situation, so that going back to one restores it.
function changeSituation(shot, situation) {
  const { x, y, body_part, last_action, is_assisted } = shot;
  shot.earlier = { ...shot.earlier, [shot.situation]: { x, y, body_part, last_action, is_assisted } };
  Object.assign(shot, { situation }, shot.earlier[situation]);
  if (!shot.earlier[situation]) makeFit(shot);
}

function makeFit(shot) {
  KIND.forEach((name, place) => {
    const values = offered(shot, place);
    if (!values.includes(shot[name]) && values.length) shot[name] = values[0];
  });
  shot.is_assisted = null;
}
