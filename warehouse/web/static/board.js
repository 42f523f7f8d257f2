// Draws the calculator. Every figure comes from the server.

import { choices, words } from "./choices.js";
import { LENGTH, WIDTH, toBoard } from "./pitch.js";

const board = document.querySelector("#board");
const label = document.querySelector("#label");
const dots = document.querySelector("#dots");
const POSTS = choices.posts;
const REACH_M = 2.8;
// On a small pitch a dot's reach is in pixels. The selected one can be dragged from further out.
const REACH_PX = 13;
const GRAB_PX = 22;

const inMetres = (pixels) => Math.max(REACH_M, pixels / board.getScreenCTM().a);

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
export function shotAt(shots, point, pixels = REACH_PX) {
  const gap = (shot) => Math.hypot(...toBoard(shot).map((value, axis) => value - point[axis]));
  return shots.filter((shot) => gap(shot) <= inMetres(pixels)).sort((a, b) => gap(a) - gap(b))[0];
}

export const canGrab = (shot, point) => Boolean(shotAt([shot], point, GRAB_PX));

function newDot() {
  const dot = document.createElementNS(board.namespaceURI, "g");
  dot.innerHTML = `<circle class="reach"/><circle class="ball" r="2.2"/>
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
    const [dot, scored, at] = [dots.children[place], scores.get(shot.id), toBoard(shot)];
    const { xg, distance, angle } = texts(shot, scored);
    dot.setAttribute("class", `dot ${shot.side}`);
    dot.classList.toggle("selected", shot === selected);
    dot.classList.toggle("scored", shot.result === "goal");
    dot.classList.toggle("rough", Boolean(scored?.is_rough));
    dot.querySelector(".reach").setAttribute("r", inMetres(shot === selected ? GRAB_PX : REACH_PX));
    dot.setAttribute("transform", `translate(${at})`);
    dot.setAttribute("aria-label", `Shot ${place + 1}, ${shot.side}: xG ${xg}, ${distance}, ${angle}`);
    dot.querySelector(".value").textContent = xg.replace("~0", "~");
    dot.querySelector(".number").textContent = place + 1;
    if (shot === selected && distance) {
      label.textContent = `xG ${xg} · ${distance} · ${angle}`;
      const half = label.getComputedTextLength() / 2;
      label.setAttribute("x", Math.min(Math.max(at[0], half), LENGTH - half));
      const [above, below] = [at[1] - inMetres(GRAB_PX) - 1, at[1] + inMetres(GRAB_PX) + 3];
      label.setAttribute("y", below > WIDTH ? above : below);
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

export function drawList(shots, scores, selected, clubs) {
  const body = document.querySelector("#list tbody");
  document.querySelector("#list").hidden = !shots.length;
  while (body.rows.length < shots.length) {
    body.insertRow().innerHTML = '<td class="text"><button></button><td><td class="text"><td class="wide-only"><td class="wide-only"><td>';
  }
  while (body.rows.length > shots.length) body.deleteRow(-1);
  shots.forEach((shot, place) => {
    const row = body.rows[place];
    const { xg, distance, angle } = texts(shot, scores.get(shot.id));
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

export function drawMatch(matchId, clubs, isKnown) {
  for (const side in clubs) {
    document.querySelectorAll(`.${side} .name`).forEach((name) => (name.textContent = clubs[side]));
  }
  document.querySelector("#reset").hidden = !isKnown;
  Object.assign(document.querySelector("#source"), {
    hidden: !isKnown,
    href: `/matches/${encodeURIComponent(matchId)}`,
    textContent: `from ${clubs.home} v ${clubs.away}`,
  });
}
