// The calculator: one state, the edits that the visitor makes to it, and drawing it after each.

import { fromAddress, pickShot, toAddress } from "./address.js";
import * as board from "./board.js";
import { choices } from "./choices.js";
import { editOf, form, remarkOn, show } from "./editor.js";
import { History } from "./history.js";
import { attackerAt, fromBoard, nudged } from "./pitch.js";
import { fetchMatch, fetchScores } from "./server.js";
import { allowedPlace, asPlayed, inOrderOfPlay, newShot, usualShot, withEdits, withShotAdded } from "./shots.js";

const $ = (selector) => document.querySelector(selector);
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const WOBBLE_M = 0.6;

// `next` is what the form edits while no shot is selected.
const edits = new History({ matchId: null, shots: [], selectedId: null, next: usualShot() });
const matches = new Map(); // what the server has said of each match, by id
let scores = new Map(); // the server's figures for each shot, by id
let opening = null; // the link whose shots have yet to arrive
let linkProblem = "";
let drag = null;

const played = () => inOrderOfPlay(edits.state.shots);
const selected = () => played().find((shot) => shot.id === edits.state.selectedId);

// Drawing

function draw() {
  const { matchId, selectedId, next } = edits.state;
  const match = matches.get(matchId);
  const clubs = { home: match?.home_team ?? "Home", away: match?.away_team ?? "Away" };
  const shots = played().map((shot) => ({ ...shot, player: shooterOf(shot.id, match) }));
  const chosen = shots.find((shot) => shot.id === selectedId);
  board.drawMatch(matchId, clubs, Boolean(match));
  board.drawShots(shots, scores, chosen);
  board.drawList(shots, scores, chosen, clubs);
  show(chosen ?? asPlayed(next));
  form.side.disabled = !chosen;
  $("#editor h2").textContent = chosen ? `Shot ${shots.indexOf(chosen) + 1}` : "Next shot";
  $("#remove").hidden = !chosen;
  $("#undo").disabled = !edits.canUndo;
  $("#remark").textContent = remarkOn(chosen, scores.get(selectedId));
}

function shooterOf(id, match) {
  const { original } = edits.state.shots.find((shot) => shot.id === id);
  const isSame = (real) => ["side", "minute", "x", "y"].every((name) => real[name] === original[name]);
  return match?.shots.find(isSame)?.player;
}

function complain(message) {
  $("#problem").hidden = !message;
  $("#problem").textContent = message;
}

const focusSelected = () => $("#dots .selected")?.focus({ preventScroll: true });

function changed() {
  if (!drag) history.replaceState(null, "", toAddress(edits.state.matchId, played()));
  draw();
  score();
}

// One request at a time: a drag makes changes faster than they can be scored.
let isScoring = false;
async function score() {
  if (isScoring) return;
  isScoring = true;
  $("#board").setAttribute("aria-busy", true);
  let problem = "";
  try {
    let asked;
    while (asked?.shots !== edits.state.shots || asked.matchId !== edits.state.matchId) {
      asked = edits.state;
      const sent = played();
      const answer = await fetchScores(sent, asked.matchId);
      scores = new Map(sent.map((shot, place) => [shot.id, answer.shots[place]]));
      board.drawTotals(answer);
      draw();
    }
  } catch (error) {
    problem = `The figures are out of date, but your shots are kept. ${error.message}`;
  }
  isScoring = false;
  complain(problem || linkProblem);
  document.body.classList.toggle("stale", Boolean(problem));
  $("#board").setAttribute("aria-busy", Boolean(opening));
}

// Edits

function edit(changes, gesture) {
  if (opening) return;
  linkProblem = "";
  edits.edit(changes, gesture);
  changed();
}

function editSelected(changes, gesture) {
  const { shots, selectedId } = edits.state;
  edit({ shots: shots.map((shot) => (shot.id === selectedId ? withEdits(shot, changes) : shot)) }, gesture);
}

function moveSelected(from, step, gesture) {
  if (from.situation !== "penalty") editSelected(allowedPlace({ ...from, ...nudged(from, step) }), gesture);
}

function select(shot) {
  edits.endGesture();
  edits.replace({ selectedId: shot?.id ?? null });
  form.minute.blur();
  draw();
}

function add(side, place, gesture) {
  const { shots, next } = edits.state;
  if (shots.length >= choices.max_shots) return complain(`There is room for ${choices.max_shots} shots.`);
  const { minute } = asPlayed(next);
  const shot = newShot({ ...next.original, side, minute, ...place }, next.edits);
  form.minute.blur();
  edit({ shots: withShotAdded(shots, shot), selectedId: shot.id, next: usualShot(minute) }, gesture);
}

const addAt = (point, gesture) => add(attackerAt(point), fromBoard(point, attackerAt(point)), gesture);

function remove() {
  const { shots, selectedId } = edits.state;
  edit({ shots: shots.filter((shot) => shot.id !== selectedId), selectedId: null });
  $("[data-add]").focus({ preventScroll: true });
}

function undo() {
  if (opening || !edits.canUndo) return;
  form.minute.blur();
  edits.undo();
  changed();
  focusSelected();
}

const asOpened = (matchId, shots) => ({ matchId, shots: shots.map((shot) => newShot(pickShot(shot))), selectedId: null });

// Opening a link

async function open(isFirst) {
  [opening, linkProblem] = [null, ""];
  let link;
  try {
    link = fromAddress(location.hash);
  } catch {
    draw();
    $("#board").setAttribute("aria-busy", false);
    return complain((linkProblem = "This link has been cut short or changed, so its shots cannot be opened."));
  }
  const begin = (shots) => {
    edits[isFirst ? "replace" : "edit"](asOpened(link.matchId, shots));
    changed();
  };
  if (link.matchId === null) return begin(link.shots ?? []);
  if (link.shots) begin(link.shots);
  else waitFor(link);
  const failure = await loadMatch(link.matchId);
  if (link.shots) return nameTheMatch(link.matchId, failure);
  if (opening !== link) return; // another link has been opened since
  opening = null;
  $("#board").setAttribute("aria-busy", false);
  complain((linkProblem = failure ? `This link’s match could not be opened. ${failure.message}` : ""));
  if (!failure) begin(matches.get(link.matchId).shots);
}

function waitFor(link) {
  opening = link;
  $("#board").setAttribute("aria-busy", true);
  complain("Opening the match…");
  draw();
}

// Returns the error, if there is one.
async function loadMatch(matchId) {
  try {
    matches.set(matchId, await fetchMatch(matchId));
  } catch (error) {
    return error;
  }
}

// A link's own shots are open already. Its match adds the names, or turns out not to be held.
function nameTheMatch(matchId, failure) {
  if (failure?.status !== 404 || edits.state.matchId !== matchId) return draw();
  linkProblem = "This link’s match is not held, so its shots are scored on their own.";
  edits.replace({ matchId: null });
  changed();
}

// The form

$("#editor").addEventListener("submit", (event) => event.preventDefault());
$("#editor").addEventListener("input", ({ target }) => {
  if (!target.checkValidity()) return;
  if (selected()) return editSelected(editOf(target), target === form.minute ? "minute" : null);
  edits.replace({ next: withEdits(edits.state.next, editOf(target)) });
  draw();
});
form.minute.addEventListener("blur", () => {
  edits.endGesture();
  draw();
});

// The pointer. A mouse places a shot as it is pressed. A finger may be scrolling, so it has to tap.

let tappedAt = null;
$("#board").addEventListener("pointerdown", (event) => {
  if (event.button || !event.isPrimary || opening) return;
  const from = board.pointedAt(event);
  const hit = board.shotAt(played(), from);
  const isFinger = event.pointerType === "touch";
  tappedAt = isFinger && !hit ? from : null;
  if (hit) select(hit);
  else if (!isFinger) addAt(from, "drag");
  if (!selected() || !(hit || board.canGrab(selected(), from) || !isFinger)) return;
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
  edits.endGesture();
  changed();
  focusSelected();
});
$("#board").addEventListener("click", () => tappedAt && addAt(tappedAt));
$("#board").addEventListener("touchmove", (event) => drag && event.touches.length === 1 && event.preventDefault());
// Or the browser would focus whichever dot it thinks that a finger meant.
$("#board").addEventListener("mousedown", (event) => event.preventDefault());

// The keyboard

$("#dots").addEventListener("keydown", (event) => {
  if (!selected()) return;
  if (event.key in ARROWS) moveSelected(selected(), ARROWS[event.key]);
  else if (event.key === "Delete" || event.key === "Backspace") remove();
  else if (event.key === "Enter") form.situation.focus();
  else return;
  event.preventDefault();
});
document.addEventListener("keydown", (event) => {
  if (event.key === "z" && (event.ctrlKey || event.metaKey) && !event.target.matches("[type=search]")) {
    event.preventDefault();
    undo();
  } else if (event.key === "Escape") {
    document.activeElement.blur();
    select(null);
  }
});
// On the page, since a focus listener on an SVG element would make that a tab stop.
document.addEventListener("focusin", ({ target }) => {
  if (!drag && target.matches(".dot")) select(played()[[...$("#dots").children].indexOf(target)]);
});

// The list and the buttons

$("#list tbody").addEventListener("click", ({ target }) => {
  $("#dots").children[target.closest("tr").sectionRowIndex].focus();
});
$("#remove").addEventListener("click", remove);
$("#undo").addEventListener("click", undo);
$("#clear").addEventListener("click", () => edit({ shots: [], selectedId: null }));
$("#reset").addEventListener("click", () => {
  const { matchId } = edits.state;
  edit(asOpened(matchId, matches.get(matchId).shots));
});
$("#view").addEventListener("change", ({ target }) => {
  $("#board").setAttribute("viewBox", target.value);
  $("#board").classList.toggle("zoomed", target.selectedIndex > 0);
  draw();
});
document.querySelectorAll("[data-add]").forEach((button) =>
  button.addEventListener("click", () => {
    add(button.dataset.add, board.freePlace(played(), button.dataset.add));
    $("#dots .selected")?.focus();
  }),
);

addEventListener("hashchange", () => open(false));
open(true);
