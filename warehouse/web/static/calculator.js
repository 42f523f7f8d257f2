// The calculator: one state, the edits that the visitor makes to it, and drawing it after each.

import { fromAddress, pickShot, toAddress } from "./address.js";
import * as board from "./board.js";
import { choices } from "./choices.js";
import { editOf, form, remarkOn, show } from "./editor.js";
import { History } from "./history.js";
import { attackerAt, fromBoard, nudged } from "./pitch.js";
import { fetchMatch, fetchScores } from "./server.js";
import { allowedPlace, asEdited, inOrderOfPlay, newShot, usualShot, withEdits, withShotAdded } from "./shots.js";

const $ = (selector) => document.querySelector(selector);
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const WOBBLE_M = 0.6;

// `next` is what the form edits while no shot is selected.
const states = new History({ matchId: null, shots: [], selectedId: null, next: usualShot() });
const matches = new Map(); // what the server has said of each match, by id
let scores = new Map(); // the server's figures for each shot, by id
let opening = null; // the link whose shots have yet to arrive
let notice = ""; // shown until the next edit
let drag = null;
let isKeyHeld = false;

const currentShots = () => inOrderOfPlay(states.state.shots);
const selected = () => currentShots().find((shot) => shot.id === states.state.selectedId);

// Drawing

function draw() {
  const { matchId, selectedId, next } = states.state;
  const match = matches.get(matchId);
  const clubs = { home: match?.home_team ?? "Home", away: match?.away_team ?? "Away" };
  const shots = currentShots().map((shot) => ({ ...shot, player: shooterOf(shot.id, match) }));
  const chosen = shots.find((shot) => shot.id === selectedId);
  board.drawMatch(matchId, clubs, Boolean(match));
  board.drawShots(shots, scores, chosen);
  board.drawList(shots, scores, chosen, clubs);
  show(chosen ?? asEdited(next));
  form.side.disabled = !chosen;
  $("#editor h2").textContent = chosen ? `Shot ${shots.indexOf(chosen) + 1}` : "Next shot";
  $("#remove").hidden = !chosen;
  $("#undo").disabled = !states.canUndo;
  $("#remark").textContent = remarkOn(chosen, scores.get(selectedId));
}

function shooterOf(id, match) {
  const { original } = states.state.shots.find((shot) => shot.id === id);
  const isSame = (real) => ["side", "minute", "x", "y"].every((name) => real[name] === original[name]);
  return match?.shots.find(isSame)?.player;
}

function complain(message) {
  $("#problem").hidden = !message;
  $("#problem").textContent = message;
}

function showNotice(message) {
  notice = message;
  complain(message);
}

const focusSelected = () => $("#dots .selected")?.focus({ preventScroll: true });

function changed() {
  draw();
  score();
  // Browsers limit how often the address may change, so it waits for a drag or a held key to end.
  if (!drag && !isKeyHeld) history.replaceState(null, "", toAddress(states.state.matchId, currentShots()));
}

// One request at a time: a drag makes changes faster than they can be scored.
let isScoring = false;
async function score() {
  if (isScoring) return;
  isScoring = true;
  $("#board").setAttribute("aria-busy", true);
  let [asked, problem] = [null, ""];
  while (asked?.shots !== states.state.shots || asked.matchId !== states.state.matchId) {
    asked = states.state;
    problem = await scoreOnce(currentShots(), asked.matchId);
  }
  isScoring = false;
  complain(problem || notice);
  document.body.classList.toggle("stale", Boolean(problem));
  $("#board").setAttribute("aria-busy", Boolean(opening));
}

// Returns what went wrong, if anything did.
async function scoreOnce(shots, matchId) {
  try {
    const answer = await fetchScores(shots, matchId);
    scores = new Map(shots.map((shot, place) => [shot.id, answer.shots[place]]));
    board.drawTotals(answer);
    draw();
    return "";
  } catch (error) {
    return `The figures are out of date, but your shots are kept. ${error.message}`;
  }
}

// Edits

function edit(changes, gesture) {
  if (opening) return;
  notice = "";
  states.edit(changes, gesture);
  changed();
}

function editSelected(changes, gesture) {
  const { shots, selectedId } = states.state;
  edit({ shots: shots.map((shot) => (shot.id === selectedId ? withEdits(shot, changes) : shot)) }, gesture);
}

function moveSelected(from, step, gesture) {
  if (from.situation !== "penalty") editSelected(allowedPlace({ ...from, ...nudged(from, step) }), gesture);
}

function select(shot) {
  states.endGesture();
  states.replace({ selectedId: shot?.id ?? null });
  form.minute.blur();
  draw();
}

function add(side, place, gesture) {
  const { shots, next } = states.state;
  if (shots.length >= choices.max_shots) {
    select(null);
    return showNotice(`There is room for ${choices.max_shots} shots.`);
  }
  const { minute } = asEdited(next);
  const shot = newShot({ ...next.original, side, minute, ...place }, next.edits);
  form.minute.blur();
  edit({ shots: withShotAdded(shots, shot), selectedId: shot.id, next: usualShot(minute) }, gesture);
}

const addAt = (point, gesture) => add(attackerAt(point), fromBoard(point, attackerAt(point)), gesture);

function remove() {
  const { shots, selectedId } = states.state;
  edit({ shots: shots.filter((shot) => shot.id !== selectedId), selectedId: null });
  $("[data-add]").focus({ preventScroll: true });
}

function undo() {
  if (opening || !states.canUndo) return;
  form.minute.blur();
  states.undo();
  changed();
  focusSelected();
}

const asOpened = (matchId, shots) => ({ matchId, shots: shots.map((shot) => newShot(pickShot(shot))), selectedId: null });

// Opening a link

// The first link is no edit. A later one can be undone.
function begin(matchId, shots, isFirst) {
  if (isFirst) states.replace(asOpened(matchId, shots));
  else states.edit(asOpened(matchId, shots));
  changed();
}

function open(isFirst) {
  opening = null;
  showNotice("");
  let link;
  try {
    link = fromAddress(location.hash);
  } catch {
    return giveUp("This link has been cut short or changed, so its shots cannot be opened.");
  }
  if (link.matchId !== null && !link.shots) return openMatch(link, isFirst);
  begin(link.matchId, link.shots ?? [], isFirst);
  if (link.matchId !== null) addNames(link.matchId);
}

function giveUp(message) {
  showNotice(message);
  $("#board").setAttribute("aria-busy", false);
  draw();
}

async function openMatch(link, isFirst) {
  opening = link;
  $("#board").setAttribute("aria-busy", true);
  complain("Opening the match…");
  draw();
  const failure = await loadMatch(link.matchId);
  if (opening !== link) return; // another link has been opened since
  opening = null;
  if (failure) giveUp(`This link’s match could not be opened. ${failure.message}`);
  else begin(link.matchId, matches.get(link.matchId).shots, isFirst);
}

// A link's own shots open at once. Its match brings the names, unless it is not held.
async function addNames(matchId) {
  const failure = await loadMatch(matchId);
  if (failure?.status !== 404 || states.state.matchId !== matchId) return draw();
  showNotice("This link’s match is not held, so its shots are scored on their own.");
  states.replace({ matchId: null });
  changed();
}

// Returns the error, if there is one.
async function loadMatch(matchId) {
  try {
    matches.set(matchId, await fetchMatch(matchId));
  } catch (error) {
    return error;
  }
}

// The form

$("#editor").addEventListener("submit", (event) => event.preventDefault());
$("#editor").addEventListener("input", ({ target }) => {
  // A minute that is blank or too high leaves the shot's as it was, and not as its first digits.
  const changes = target.checkValidity() ? editOf(target) : { minute: minuteBeforeTyping };
  if (selected()) return editSelected(changes, target === form.minute || isTyping ? target.name : null);
  states.replace({ next: withEdits(states.state.next, changes) });
  draw();
});
// Typing picks from a list letter by letter, and is one edit.
let isTyping = false;
$("#editor").addEventListener("keydown", ({ key }) => (isTyping = /^\S$/.test(key)));
$("#editor").addEventListener("pointerdown", () => (isTyping = false));
let minuteBeforeTyping = null;
form.minute.addEventListener("focus", () => (minuteBeforeTyping = (selected() ?? asEdited(states.state.next)).minute));
$("#editor").addEventListener("focusout", () => {
  isTyping = false;
  states.endGesture();
  draw();
});

// The pointer. A mouse places a shot as it is pressed. A finger may be scrolling, so it has to tap.

let tappedAt = null;
$("#board").addEventListener("pointerdown", (event) => {
  if (event.button || !event.isPrimary || opening) return;
  const from = board.pointedAt(event);
  const hit = board.shotAt(currentShots(), from);
  const isFinger = event.pointerType === "touch";
  tappedAt = isFinger && !hit ? from : null;
  if (hit) select(hit);
  else if (!isFinger) addAt(from, "drag");
  if (!selected()) return;
  const isOnTheShot = hit || !isFinger || board.canGrab(selected(), from);
  if (!isOnTheShot) return;
  drag = { from, shot: selected(), hasMoved: false };
  $("#board").setPointerCapture(event.pointerId);
});
$("#board").addEventListener("pointermove", (event) => {
  if (!drag) return;
  const step = board.pointedAt(event).map((value, axis) => value - drag.from[axis]);
  // A click that wobbles must not move a real shot.
  drag.hasMoved ||= Math.hypot(...step) > WOBBLE_M;
  if (!drag.hasMoved) return;
  tappedAt = null;
  moveSelected(drag.shot, step, "drag");
});
$("#board").addEventListener("lostpointercapture", () => {
  if (!drag) return;
  drag = null;
  states.endGesture();
  changed();
  focusSelected();
});
$("#board").addEventListener("click", () => tappedAt && addAt(tappedAt));
$("#board").addEventListener("touchmove", (event) => drag && event.touches.length === 1 && event.preventDefault());
// Or the browser would focus whichever dot it thinks that a finger meant.
$("#board").addEventListener("mousedown", (event) => event.preventDefault());

// The keyboard

$("#dots").addEventListener("keydown", (event) => {
  if (!selected() || event.altKey || event.ctrlKey || event.metaKey) return;
  isKeyHeld = event.repeat && event.key in ARROWS;
  if (event.key in ARROWS) moveSelected(selected(), ARROWS[event.key], "arrow");
  else if (event.key === "Delete" || event.key === "Backspace") remove();
  else if (event.key === "Enter") form.situation.focus();
  else return;
  event.preventDefault();
});
document.addEventListener("keyup", ({ key }) => {
  if (!(key in ARROWS) || document.activeElement === form.minute) return;
  states.endGesture();
  if (!isKeyHeld) return;
  isKeyHeld = false;
  changed();
});
document.addEventListener("keydown", (event) => {
  if (event.key.toLowerCase() === "z" && !event.shiftKey && (event.ctrlKey || event.metaKey) && !event.target.matches("[type=search]")) {
    event.preventDefault();
    undo();
  } else if (event.key === "Escape") {
    document.activeElement.blur();
    select(null);
  }
});
// On the page, since a focus listener on an SVG element would make that a tab stop.
document.addEventListener("focusin", ({ target }) => {
  if (!drag && target.matches(".dot")) select(currentShots()[[...$("#dots").children].indexOf(target)]);
});

// The list and the buttons

$("#list tbody").addEventListener("click", ({ target }) => {
  $("#dots").children[target.closest("tr").sectionRowIndex].focus();
});
$("#remove").addEventListener("click", remove);
$("#undo").addEventListener("click", undo);
$("#clear").addEventListener("click", () => edit({ shots: [], selectedId: null }));
$("#reset").addEventListener("click", () => {
  const { matchId } = states.state;
  edit(asOpened(matchId, matches.get(matchId).shots));
});
$("#view").addEventListener("change", ({ target }) => {
  $("#board").setAttribute("viewBox", target.value);
  $("#board").classList.toggle("zoomed", target.selectedIndex > 0);
  draw();
});
document.querySelectorAll("[data-add]").forEach((button) =>
  button.addEventListener("click", () => {
    add(button.dataset.add, board.freePlace(currentShots(), button.dataset.add));
    $("#dots .selected")?.focus();
  }),
);

addEventListener("hashchange", () => open(false));
open(true);
