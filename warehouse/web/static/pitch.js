// Places on the pitch: as the source gives them, and in metres from the board's top left corner.

import { choices } from "./choices.js";

export const LENGTH = choices.lines.x.metres.at(-1);
export const WIDTH = choices.lines.y.metres.at(-1);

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

export function nudged(shot, [stepRight, stepDown]) {
  const [across, down] = toBoard(shot);
  return fromBoard([across + stepRight, down + stepDown], shot.side);
}

// A direct free kick in the box would be a penalty, so it goes just outside.
export function outsideBox({ x, y }) {
  const [depth, halfWidth] = choices.box;
  const isInside = LENGTH - toMetres("x", x) <= depth && Math.abs(toMetres("y", y) - WIDTH / 2) <= halfWidth;
  return { x: isInside ? fromMetres("x", LENGTH - depth - 0.2) : x, y };
}

export const attackerAt = ([across]) => (across >= LENGTH / 2 ? "home" : "away");
