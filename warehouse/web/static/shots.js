// What a calculator's shot is: the shot as it came, and the visitor's edits to it.
//
// An edit never changes another value. What follows from the edits, such as a penalty's place or
// the order of play, is worked out here each time. So taking an edit back restores everything.

import { choices } from "./choices.js";
import { PENALTY_SPOT, outsideBox } from "./pitch.js";

export const KIND = ["situation", "body_part", "last_action"];
let lastId = 0;

export const newShot = (original, edits = {}) => ({ id: ++lastId, original, edits });

export const withEdits = (shot, edits) => ({ ...shot, edits: { ...shot.edits, ...edits } });

export function usualShot(minute = 45) {
  const kind = Object.fromEntries(KIND.map((name, place) => [name, choices.kinds[0][place]]));
  const rest = { side: "home", minute, result: "missed_shots", is_assisted: null, foot_shots: null };
  return newShot({ ...kind, ...rest, ...PENALTY_SPOT });
}

// The values of one of KIND that go with the shot's earlier ones, commonest first.
export function offered(shot, name) {
  const place = KIND.indexOf(name);
  const fits = (kind) => KIND.slice(0, place).every((earlier, n) => kind[n] === shot[earlier]);
  return [...new Set(choices.kinds.filter(fits).map((kind) => kind[place]))];
}

export function isWeakerFoot({ body_part, foot_shots }) {
  const [left, right] = foot_shots ?? [0, 0];
  return (body_part === "left_foot" && left < right) || (body_part === "right_foot" && right < left);
}

// The shot as it is drawn and scored.
export function asEdited({ id, original, edits }) {
  const { scored, weak, ...fields } = edits;
  const shot = { id, ...original, ...fields };
  const isChanged = (name) => shot[name] !== original[name];
  if (KIND.some(isChanged)) {
    for (const name of KIND) {
      const values = offered(shot, name);
      if (values.length && !values.includes(shot[name])) shot[name] = values[0];
    }
  }
  if (isChanged("last_action")) shot.is_assisted = null;
  if (["situation", "x", "y"].some(isChanged)) Object.assign(shot, allowedPlace(shot));
  if (scored !== undefined && scored !== (original.result === "goal")) {
    shot.result = scored ? "goal" : "missed_shots";
  }
  if (shot.body_part.endsWith("_foot") && weak !== undefined && weak !== isWeakerFoot(shot)) {
    // The counts are of a shooter's earlier shots, as [left, right].
    const [strong, other] = choices.usual_foot_shots;
    const [thisFoot, otherFoot] = weak ? [other, strong] : [strong, other];
    shot.foot_shots = shot.body_part === "left_foot" ? [thisFoot, otherFoot] : [otherFoot, thisFoot];
  }
  return shot;
}

export function allowedPlace({ situation, x, y }) {
  if (situation === "penalty") return PENALTY_SPOT;
  return situation === "direct_freekick" ? outsideBox({ x, y }) : { x, y };
}

// The order decides which shot a rebound follows. Only a shot with a new minute leaves its place.
export function inOrderOfPlay(shots) {
  const isMoved = ({ original, edits }) => (edits.minute ?? original.minute) !== original.minute;
  const ordered = shots.filter((shot) => !isMoved(shot)).map(asEdited);
  for (const shot of shots.filter(isMoved).map(asEdited)) {
    ordered.splice(ordered.findLastIndex((other) => other.minute <= shot.minute) + 1, 0, shot);
  }
  return ordered;
}

export function withShotAdded(shots, shot) {
  const place = shots.findLastIndex((other) => other.original.minute <= shot.original.minute) + 1;
  return shots.toSpliced(place, 0, shot);
}
