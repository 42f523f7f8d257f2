// The calculator's state, and what the visitor does to it.

import { fromAddress, pickShot, toAddress } from "./address.js";
import * as board from "./board.js";
import { apply, choices, form, show, usualShot, words } from "./editor.js";

const $ = (selector) => document.querySelector(selector);
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const PATIENCE_MS = 5000;

let shots = [];
let matchId = null;
let clubs = { home: "Home", away: "Away" };
let selected = null;
let next = usualShot(); // what the form edits while no shot is selected
let scores = new Map();
let undone = [];
let changes = 0;
let isAsking = false;
let dragged = null;

async function ask(path, body) {
  const post = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const reply = await fetch(path, { ...(body && post), signal: AbortSignal.timeout(PATIENCE_MS) }).catch(() => null);
  if (!reply) throw new Error("the server does not answer");
  if (!reply.ok) throw new Error(reply.status === 404 ? "its match is not held" : "they are not all of a known kind");
  return reply.json();
}

function complain(message) {
  $("#problem").hidden = !message;
  $("#problem").textContent = message;
}

// One request at a time: a drag makes changes faster than they can be scored.
async function changed() {
  changes += 1;
  if (!dragged) history.replaceState(null, "", toAddress(matchId, shots));
  draw();
  if (isAsking) return;
  isAsking = true;
  $("#board").setAttribute("aria-busy", true);
  let problem = "";
  try {
    for (let asked; asked !== changes; ) {
      asked = changes;
      const sent = [...shots];
      const answer = await ask("/api/score", { shots: sent.map(pickShot), match_id: matchId });
      scores = new Map(sent.map((shot, place) => [shot, answer.shots[place]]));
      board.drawTotals(answer);
      draw();
    }
  } catch (error) {
    problem = `The figures are out of date. Your shots are kept, but ${error.message}.`;
  }
  complain(problem);
  document.body.classList.toggle("stale", Boolean(problem));
  isAsking = false;
  $("#board").setAttribute("aria-busy", false);
}

function remark(scored) {
  if (selected?.result === "own_goal") return "An own goal is no attempt. It only changes the score.";
  if (scored?.xg === null) return "No shot like this is in the data, so it has no xG and counts for nothing.";
  if (scored?.is_rough) return "Few shots like this are in the data, so its xG is rough.";
  if (selected?.situation === "direct_freekick") return "A direct free kick stays outside the box.";
  if (selected?.last_action === "rebound") return "A rebound joins its side’s shot before: only one of them can score.";
  return "";
}

function draw() {
  board.drawShots(shots, scores, selected);
  board.drawList(shots, scores, selected, words, clubs);
  show(selected ?? next);
  form.side.disabled = !selected;
  $("#editor h2").textContent = selected ? `Shot ${shots.indexOf(selected) + 1}` : "Next shot";
  $("#remove").hidden = !selected;
  $("#undo").disabled = !undone.length;
  $("#remark").textContent = remark(scores.get(selected));
}

const remember = () => undone.push(structuredClone(shots));

function replaceShots(others) {
  [shots, selected] = [others, null];
  changed();
}

function move(shot, place) {
  Object.assign(shot, place);
  if (shot.situation === "penalty") Object.assign(shot, board.PENALTY_SPOT);
  if (shot.situation === "direct_freekick") Object.assign(shot, board.outsideBox(shot));
  changed();
}

// The order decides which shot a rebound follows.
function putInOrder(shot) {
  shots = shots.filter((other) => other !== shot);
  shots.splice(shots.findLastIndex((other) => other.minute <= shot.minute) + 1, 0, shot);
}

function add(side, place) {
  if (shots.length >= choices.max_shots) return complain(`There is room for ${choices.max_shots} shots.`);
  remember();
  form.minute.blur();
  selected = { ...next, side, earlier: {} };
  next = usualShot(next.minute);
  putInOrder(selected);
  move(selected, place);
}

function addAt(point) {
  add(board.attackerAt(point), board.fromBoard(point, board.attackerAt(point)));
}

function remove() {
  remember();
  replaceShots(shots.filter((shot) => shot !== selected));
  $("[data-add]").focus({ preventScroll: true });
}

$("#editor").addEventListener("submit", (event) => event.preventDefault());
$("#editor").addEventListener("input", ({ target }) => {
  if (!target.checkValidity()) return;
  if (selected) remember();
  apply(selected ?? next, target);
  if (!selected) return draw();
  if (target === form.minute) putInOrder(selected);
  move(selected, {});
});
form.minute.addEventListener("blur", draw);

// A mouse places a shot as it is pressed. A finger may be scrolling, so it has to tap.
let touchedAt = null;
$("#board").addEventListener("pointerdown", (event) => {
  if (event.button || !event.isPrimary) return;
  const from = board.pointedAt(event);
  const hit = board.shotAt(shots, from);
  touchedAt = !hit && event.pointerType === "touch" ? from : null;
  if (touchedAt) return;
  if (hit) selected = hit;
  else addAt(from);
  form.minute.blur();
  dragged = selected && { from, start: { ...selected }, isNew: !hit };
  $("#board").setPointerCapture(event.pointerId);
  draw();
});
$("#board").addEventListener("touchmove", (event) => dragged && event.touches.length === 1 && event.preventDefault());
// Or the browser would focus whichever dot it thinks that a finger meant.
$("#board").addEventListener("mousedown", (event) => event.preventDefault());
$("#board").addEventListener("click", () => touchedAt && addAt(touchedAt));
$("#board").addEventListener("pointermove", (event) => {
  if (!dragged || !selected || selected.situation === "penalty") return;
  const step = board.pointedAt(event).map((value, axis) => value - dragged.from[axis]);
  // A click that wobbles must not move a real shot.
  if (!dragged.hasMoved && Math.hypot(...step) <= 0.6) return;
  if (!dragged.hasMoved && !dragged.isNew) remember();
  dragged.hasMoved = true;
  move(selected, board.nudged(dragged.start, step));
});
$("#board").addEventListener("lostpointercapture", () => {
  if (!dragged) return;
  dragged = null;
  $("#dots .selected")?.focus({ preventScroll: true });
  changed();
});
$("#dots").addEventListener("keydown", (event) => {
  if (!selected) return;
  if (event.key in ARROWS && selected.situation !== "penalty") {
    remember();
    move(selected, board.nudged(selected, ARROWS[event.key]));
  } else if (event.key === "Delete" || event.key === "Backspace") remove();
  else if (event.key === "Enter") form.situation.focus();
  else return;
  event.preventDefault();
});
document.addEventListener("keydown", (event) => {
  if (event.key === "z" && (event.ctrlKey || event.metaKey) && !event.target.matches("input")) $("#undo").click();
  if (event.key !== "Escape") return;
  selected = null;
  document.activeElement.blur();
  draw();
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
$("#undo").addEventListener("click", () => replaceShots(undone.pop()));
$("#clear").addEventListener("click", () => remember() && replaceShots([]));
$("#reset").addEventListener("click", () => remember() && open(`#match=${matchId}`));
$("#view").addEventListener("change", ({ target }) => {
  $("#board").setAttribute("viewBox", target.value);
  $("#board").classList.toggle("zoomed", target.selectedIndex > 0);
  draw();
});
document.querySelectorAll("[data-add]").forEach((button) =>
  button.addEventListener("click", () => {
    add(button.dataset.add, board.freePlace(shots, button.dataset.add));
    $("#dots .selected")?.focus();
  }),
);

async function open(fragment) {
  let wanted;
  try {
    wanted = fromAddress(fragment);
  } catch {
    draw();
    return complain("This link has been cut short or changed, so its shots cannot be opened.");
  }
  const match = wanted.matchId && (await ask(`/api/matches/${encodeURIComponent(wanted.matchId)}`).catch(() => null));
  if (wanted.matchId && !match && !wanted.shots) return complain("This link’s match could not be opened.");
  const real = match?.shots ?? [];
  const isSame = (shot) => (other) => ["side", "minute", "x", "y"].every((name) => shot[name] === other[name]);
  matchId = match?.match_id ?? null;
  clubs = { home: match?.home_team ?? "Home", away: match?.away_team ?? "Away" };
  for (const side in clubs) {
    document.querySelectorAll(`.${side} .name`).forEach((label) => (label.textContent = clubs[side]));
  }
  $("#reset").hidden = !match;
  Object.assign($("#source"), { hidden: !match, href: `/matches/${matchId}` });
  $("#source").textContent = match ? `from ${clubs.home} v ${clubs.away}` : "";
  replaceShots((wanted.shots ?? real).map((shot) => ({ ...pickShot(shot), player: real.find(isSame(shot))?.player })));
}

addEventListener("hashchange", () => open(location.hash));
open(location.hash);
