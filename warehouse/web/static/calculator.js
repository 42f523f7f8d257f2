// The calculator's state, and what the visitor does to it.

import { fromAddress, pickShot, toAddress } from "./address.js";
import { attackerAt, drawList, drawShots, drawTotals, fromBoard, nearest, nudged, pointedAt } from "./board.js";

const $ = (selector) => document.querySelector(selector);
const choices = JSON.parse($("#choices").textContent);
const words = new Map(Object.entries(choices.words));
const form = $("#editor").elements;
const KIND = ["situation", "body_part", "last_action"];
const PENALTY_SPOT = { x: 0.885, y: 0.5 };
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const usualShot = () => ({
  ...Object.fromEntries(KIND.map((name, place) => [name, choices.kinds[0][place]])),
  side: "home", minute: 45, result: "missed_shots", is_assisted: null, foot_shots: null,
});

let shots = [];
let matchId = null;
let selected = null;
let next = usualShot(); // what the form edits while no shot is selected
let scores = new Map();
let changes = 0;
let isAsking = false;

async function ask(path, body) {
  const post = { method: "POST", headers: { "Content-Type": "application/json" } };
  const reply = await fetch(path, body && { ...post, body: JSON.stringify(body) });
  const answer = await reply.json();
  if (!reply.ok) throw new Error(answer.detail);
  return answer;
}

function complain(message) {
  $("#problem").hidden = !message;
  $("#problem").textContent = message;
}

// One request at a time: a drag makes changes faster than they can be scored.
async function changed() {
  changes += 1;
  draw();
  if (isAsking) return;
  isAsking = true;
  $("#board").setAttribute("aria-busy", true);
  try {
    for (let asked; asked !== changes; ) {
      asked = changes;
      const sent = [...shots];
      const answer = await ask("/api/score", { shots: sent, match_id: matchId });
      scores = new Map(sent.map((shot, place) => [shot, answer.shots[place]]));
      drawTotals(answer);
      draw();
    }
    complain("");
  } catch (error) {
    complain(`The figures are out of date, because the shots could not be scored: ${error.message}`);
  }
  isAsking = false;
  if (!dragged) history.replaceState(null, "", toAddress(matchId, shots));
  $("#board").setAttribute("aria-busy", false);
}

// The values that can go with the choices before this one, commonest first.
function offered(shot, place) {
  const fits = (kind) => KIND.slice(0, place).every((name, earlier) => kind[earlier] === shot[name]);
  return [...new Set(choices.kinds.filter(fits).map((kind) => kind[place]))];
}

function remark(scored) {
  if (selected?.result === "own_goal") return "An own goal is no attempt. It only changes the score.";
  if (scored?.xg === null) return "No shot like this is in the data, so it has no xG and counts for nothing.";
  if (scored?.is_rough) return "Few shots like this are in the data, so its xG is rough.";
  if (selected?.last_action === "rebound") return "A rebound joins its side’s shot before: only one of them can score.";
  return "";
}

function draw() {
  drawShots(shots, scores, selected);
  drawList(shots, scores, selected, words);
  const shot = selected ?? next;
  KIND.forEach((name, place) => {
    const values = [...new Set([...offered(shot, place), shot[name]])];
    if (values.join() !== [...form[name].options].map((option) => option.value).join()) {
      form[name].replaceChildren(...values.map((value) => new Option(words.get(value) ?? value, value)));
    }
    form[name].value = shot[name];
  });
  form.side.value = shot.side;
  form.side.disabled = !selected;
  form.minute.value = shot.minute + 1; // stored from 0, as the source counts
  form.scored.checked = shot.result === "goal";
  form.weak.disabled = !shot.body_part.endsWith("_foot");
  const [left, right] = shot.foot_shots ?? [0, 0];
  form.weak.checked = !form.weak.disabled && (shot.body_part === "left_foot" ? left < right : right < left);
  $("#editor fieldset").disabled = shot.result === "own_goal";
  $("#editor h2").textContent = selected ? `Shot ${shots.indexOf(selected) + 1}` : "Next shot";
  $("#remove").hidden = !selected;
  $("#remark").textContent = remark(scores.get(selected));
}

function move(shot, place) {
  Object.assign(shot, shot.situation === "penalty" ? PENALTY_SPOT : place);
  changed();
}

function add(side, place) {
  if (shots.length >= choices.max_shots) return complain(`There is room for ${choices.max_shots} shots.`);
  selected = { ...next, side };
  next = usualShot();
  shots.push(selected);
  move(selected, place);
}

function remove() {
  shots = shots.filter((shot) => shot !== selected);
  selected = null;
  changed();
  $("[data-add]").focus({ preventScroll: true });
}

$("#editor").addEventListener("submit", (event) => event.preventDefault());
$("#editor").addEventListener("change", ({ target }) => {
  if (!target.reportValidity()) return;
  const shot = selected ?? next;
  if (target === form.minute) shot.minute = target.valueAsNumber - 1;
  else if (target === form.scored) shot.result = target.checked ? "goal" : "missed_shots";
  else if (target === form.weak) {
    const isLeftFooted = (shot.body_part === "left_foot") !== target.checked;
    shot.foot_shots = isLeftFooted ? choices.usual_foot_shots : [...choices.usual_foot_shots].reverse();
  } else shot[target.name] = target.value;
  if (KIND.includes(target.name)) {
    KIND.forEach((name, place) => {
      const values = offered(shot, place);
      if (!values.includes(shot[name]) && values.length) shot[name] = values[0];
    });
    shot.is_assisted = null;
  }
  move(shot, {});
});

let dragged = null;

$("#board").addEventListener("pointerdown", (event) => {
  if (event.button) return;
  const from = pointedAt(event);
  // Dots overlap, and the one on top may not be the one that was aimed at.
  if (event.target.closest(".dot")) selected = nearest(shots, from);
  else add(attackerAt(from), fromBoard(from, attackerAt(from)));
  dragged = selected && { from, start: { ...selected } };
  $("#board").setPointerCapture(event.pointerId);
  draw();
});
$("#board").addEventListener("pointermove", (event) => {
  if (!dragged || !selected) return;
  const step = pointedAt(event).map((value, axis) => value - dragged.from[axis]);
  // A click that wobbles must not move a real shot.
  dragged.hasMoved ||= Math.hypot(...step) > 0.6;
  if (dragged.hasMoved) move(selected, nudged(dragged.start, step));
});
$("#board").addEventListener("lostpointercapture", () => {
  dragged = null;
  $("#dots .selected")?.focus({ preventScroll: true });
  changed();
});
$("#dots").addEventListener("keydown", (event) => {
  if (event.key in ARROWS) move(selected, nudged(selected, ARROWS[event.key]));
  else if (event.key === "Delete" || event.key === "Backspace") remove();
  else if (event.key === "Enter") form.situation.focus();
  else return;
  event.preventDefault();
});
// On the page, since a focus listener on an SVG element would make that a tab stop.
document.addEventListener("focusin", ({ target }) => {
  if (dragged || !target.matches(".dot")) return;
  selected = shots[[...$("#dots").children].indexOf(target)];
  draw();
});
$("#list tbody").addEventListener("click", ({ target }) => {
  $("#dots").children[target.closest("tr").sectionRowIndex].focus();
});
$("#remove").addEventListener("click", remove);
$("#clear").addEventListener("click", () => (location.hash = ""));
document.querySelectorAll("[data-add]").forEach((button) =>
  button.addEventListener("click", () => {
    add(button.dataset.add, { x: 0.87, y: 0.5 });
    $("#dots .selected")?.focus();
  }),
);

async function open() {
  const wanted = fromAddress(location.hash);
  try {
    const match = wanted.matchId && (await ask(`/api/matches/${encodeURIComponent(wanted.matchId)}`));
    const given = wanted.shots ?? match?.shots?.map(pickShot) ?? [];
    await ask("/api/score", { shots: given }); // refuses an address that has been garbled
    [shots, matchId, selected] = [given, match?.match_id ?? null, null];
    for (const side of ["home", "away"]) {
      const name = match?.[`${side}_team`] ?? (side === "home" ? "Home" : "Away");
      document.querySelectorAll(`.${side} .name`).forEach((label) => (label.textContent = name));
    }
    Object.assign($("#source"), { hidden: !match, href: `/matches/${matchId}` });
    $("#source").textContent = match ? `from ${match.home_team} v ${match.away_team}` : "";
    await changed();
  } catch (error) {
    draw();
    complain(`This address could not be opened: ${error.message}`);
  }
}

addEventListener("hashchange", open);
open();
