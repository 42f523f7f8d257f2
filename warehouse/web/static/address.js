// The calculator's state as the address's fragment: #match=ID&shots=SHOT~SHOT...

import { choices } from "./choices.js";

const FIELDS = ["side", "x", "y", "situation", "body_part", "last_action", "minute", "result"];
const NUMBERS = ["x", "y", "minute"];
const RESULTS = ["goal", "own_goal", "saved_shot", "missed_shots", "blocked_shot", "shot_on_post"];

export function pickShot(row) {
  return Object.fromEntries([...FIELDS, "is_assisted", "foot_shots"].map((name) => [name, row[name]]));
}

export function toAddress(matchId, shots) {
  const write = (shot) =>
    [...FIELDS.map((name) => shot[name]), shot.is_assisted, ...(shot.foot_shots ?? [])].join(",");
  return `#${matchId ? `match=${matchId}&` : ""}shots=${shots.map(write).join("~")}`;
}

// `shots` is undefined where the address only names a match. It throws if a shot is cut or garbled.
export function fromAddress(fragment) {
  const parts = new URLSearchParams(fragment.slice(1));
  const matchId = parts.get("match");
  const isWhole = [...parts.keys()].every((name) => name === "match" || name === "shots");
  if (!isWhole || (matchId !== null && !/^-?\d{1,15}$/.test(matchId))) throw new Error("garbled");
  const shots = parts.get("shots") === "" ? [] : parts.get("shots")?.split("~").map(readShot);
  if (shots?.length > choices.max_shots) throw new Error("garbled");
  return { matchId: matchId && Number(matchId), shots };
}

function readShot(text) {
  const values = text.split(",");
  const shot = Object.fromEntries(FIELDS.map((name, place) => [name, values[place] ?? null]));
  NUMBERS.forEach((name) => (shot[name] = Number(shot[name] || NaN)));
  const [assisted = "", ...feet] = values.slice(FIELDS.length);
  const checks = [
    ["home", "away"].includes(shot.side),
    [shot.x, shot.y].every((value) => value >= 0 && value <= 1),
    Number.isInteger(shot.minute) && shot.minute >= 0 && shot.minute <= 200,
    RESULTS.includes(shot.result),
    ["", "true", "false"].includes(assisted),
    /^(\d+,\d+)?$/.test(feet.join()),
  ];
  if (checks.includes(false)) throw new Error("garbled");
  return { ...shot, is_assisted: assisted ? assisted === "true" : null, foot_shots: feet.join() ? feet.map(Number) : null };
}
