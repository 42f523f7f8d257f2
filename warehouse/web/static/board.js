// Draws the calculator. Every figure comes from the server.

import { choices } from "./editor.js";

const board = document.querySelector("#board");
const label = document.querySelector("#label");
const dots = document.querySelector("#dots");
const { width: LENGTH, height: WIDTH } = document.querySelector(".grass").getBBox();
const REACH_M = 2.8;
const POSTS = [30.34, 37.66];

// The source's coordinates map to metres line to line, and in proportion between two lines.
function interpolate(value, from, to) {
  const onPitch = Math.min(Math.max(value, from[0]), from.at(-1));
  const upper = from.findIndex((line, place) => place > 0 && line >= onPitch);
  const share = (onPitch - from[upper - 1]) / (from[upper] - from[upper - 1]);
  return to[upper - 1] + share * (to[upper] - to[upper - 1]);
}

const toMetres = (axis, value) => interpolate(value, choices.lines[axis].source, choices.lines[axis].metres);

// The source gives three decimals.
const fromMetres = (axis, value) =>
  Math.round(1000 * interpolate(value, choices.lines[axis].metres, choices.lines[axis].source)) / 1000;

export const PENALTY_SPOT = { x: fromMetres("x", LENGTH - 11), y: 0.5 };

// Home attack to the right, so their left is the top of the page. Away are turned half round.
export function toBoard(shot) {
  const [x, y] = [toMetres("x", shot.x), toMetres("y", shot.y)];
  return shot.side === "home" ? [x, WIDTH - y] : [LENGTH - x, y];
}

export function fromBoard([across, down], side) {
  const [x, y] = side === "home" ? [across, WIDTH - down] : [LENGTH - across, down];
  return { x: fromMetres("x", x), y: fromMetres("y", y) };
}

export function nudged(shot, [right, down]) {
  const [across, top] = toBoard(shot);
  return fromBoard([across + right, top + down], shot.side);
}

// A direct free kick in the box would be a penalty, so it goes just outside.
export function outsideBox({ x, y }) {
  const [depth, halfWidth] = choices.box;
  const isInside = LENGTH - toMetres("x", x) <= depth && Math.abs(toMetres("y", y) - WIDTH / 2) <= halfWidth;
  return { x: isInside ? fromMetres("x", LENGTH - depth - 0.2) : x, y };
}

// A place for a shot that was added with a button, clear of the others.
export function freePlace(shots, side) {
  const places = [0.87, 0.82, 0.92, 0.77].flatMap((x) => [0.5, 0.42, 0.58, 0.34, 0.66].map((y) => ({ x, y })));
  return places.find((place) => !shotAt(shots, toBoard({ ...place, side }))) ?? places[0];
}

export function pointedAt({ clientX, clientY }) {
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(board.getScreenCTM().inverse());
  return [x, y];
}

// Dots overlap, and the one on top may not be the one that was aimed at.
export function shotAt(shots, point) {
  const gap = (shot) => Math.hypot(...toBoard(shot).map((value, axis) => value - point[axis]));
  return shots.filter((shot) => gap(shot) <= REACH_M).sort((a, b) => gap(a) - gap(b))[0];
}

export const attackerAt = ([across]) => (across >= LENGTH / 2 ? "home" : "away");

function newDot() {
  const dot = document.createElementNS(board.namespaceURI, "g");
  dot.innerHTML = `<circle class="reach" r="${REACH_M}"/><circle class="ball" r="2.2"/>
    <text class="value" y=".55"/><text class="number" y="1"/>`;
  dot.tabIndex = 0;
  dot.setAttribute("role", "button");
  return dot;
}

function texts(shot, scored) {
  if (shot.result === "own_goal") return { xg: "OG", distance: "", angle: "" };
  if (!scored) return { xg: "…", distance: "", angle: "" };
  return {
    xg: scored.xg === null ? "?" : (scored.is_rough ? "~" : "") + scored.xg.toFixed(2),
    distance: `${scored.distance_m.toFixed(1)} m`,
    angle: `${((scored.angle_rad * 180) / Math.PI).toFixed(0)}°`,
  };
}

export function drawShots(shots, scores, selected) {
  while (dots.children.length < shots.length) dots.append(newDot());
  while (dots.children.length > shots.length) dots.lastChild.remove();
  label.textContent = "";
  const chainEnds = new Map();
  let chains = "";
  shots.forEach((shot, place) => {
    const [dot, scored, at] = [dots.children[place], scores.get(shot), toBoard(shot)];
    const { xg, distance, angle } = texts(shot, scored);
    dot.setAttribute("class", `dot ${shot.side}`);
    dot.classList.toggle("selected", shot === selected);
    dot.classList.toggle("scored", shot.result === "goal");
    dot.classList.toggle("rough", Boolean(scored?.is_rough));
    dot.setAttribute("transform", `translate(${at})`);
    dot.setAttribute("aria-label", `Shot ${place + 1}, ${shot.side}: xG ${xg}, ${distance}, ${angle}`);
    dot.querySelector(".value").textContent = xg.replace("~0", "~");
    dot.querySelector(".number").textContent = place + 1;
    if (shot === selected && distance) {
      label.textContent = `${distance} · ${angle}`;
      const half = label.getComputedTextLength() / 2;
      label.setAttribute("x", Math.min(Math.max(at[0], half), LENGTH - half));
      label.setAttribute("y", at[1] + (at[1] > WIDTH - 9 ? -4 : 6));
    }
    if (chainEnds.has(scored?.chain_id)) chains += `M${chainEnds.get(scored.chain_id)}L${at}`;
    if (scored) chainEnds.set(scored.chain_id, at);
  });
  document.querySelector("#chains").setAttribute("d", chains);
  const wedge = document.querySelector("#wedge");
  const line = selected?.side === "home" ? LENGTH : 0;
  const isAttempt = selected && selected.result !== "own_goal";
  wedge.setAttribute("d", isAttempt ? `M${toBoard(selected)}L${line} ${POSTS[0]}V${POSTS[1]}Z` : "");
  wedge.setAttribute("class", selected?.side ?? "");
}

export function drawList(shots, scores, selected, words, clubs) {
  const body = document.querySelector("#list tbody");
  document.querySelector("#list").hidden = !shots.length;
  while (body.rows.length < shots.length) {
    body.insertRow().innerHTML = '<td class="text"><button></button><td><td class="text"><td><td class="wide-only"><td>';
  }
  while (body.rows.length > shots.length) body.deleteRow(-1);
  shots.forEach((shot, place) => {
    const row = body.rows[place];
    const { xg, distance, angle } = texts(shot, scores.get(shot));
    const kind = [shot.situation, shot.body_part, shot.last_action].map((key) => words.get(key));
    row.classList.toggle("selected", shot === selected);
    Object.assign(row.querySelector("button"), {
      className: shot.side,
      textContent: `${place + 1} ${clubs[shot.side]}`,
    });
    const how = { own_goal: ["Own goal"], goal: ["Goal", ...kind] }[shot.result] ?? kind;
    [shot.minute + 1, [shot.player, ...how].filter(Boolean).join(" · "), distance, angle, xg].forEach(
      (text, column) => (row.cells[column + 1].textContent = text),
    );
  });
}

export function drawTotals(answer) {
  document.querySelector("#home-xg").textContent = answer.home_xg.toFixed(2);
  document.querySelector("#away-xg").textContent = answer.away_xg.toFixed(2);
  const chances = [answer.home_win_prob, answer.draw_prob, answer.away_win_prob];
  document.querySelectorAll(".chances span").forEach((bar, place) => {
    bar.style.setProperty("--share", chances[place].toFixed(3));
    bar.textContent = answer.percentages[place];
  });
  const cells = answer.grid.flat();
  document.querySelectorAll(".cell").forEach((cell, place) => {
    cell.style.setProperty("--heat", (cells[place] / Math.max(...cells)).toFixed(2));
    cell.textContent = (100 * cells[place]).toFixed(1);
  });
}
