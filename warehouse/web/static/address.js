// The calculator's state as the address's fragment: #match=ID&shots=SHOT~SHOT...

const FIELDS = ["side", "x", "y", "situation", "body_part", "last_action", "minute", "result"];
const NUMBERS = ["x", "y", "minute"];

export function pickShot(row) {
  return Object.fromEntries([...FIELDS, "is_assisted", "foot_shots"].map((name) => [name, row[name]]));
}

export function toAddress(matchId, shots) {
  const write = (shot) =>
    [...FIELDS.map((name) => shot[name]), shot.is_assisted, ...(shot.foot_shots ?? [])].join(",");
  return `#${matchId ? `match=${matchId}&` : ""}shots=${shots.map(write).join("~")}`;
}

// `shots` is undefined where the address only names a match.
export function fromAddress(fragment) {
  const parts = new URLSearchParams(fragment.slice(1));
  const read = (text) => {
    const values = text.split(",");
    const shot = Object.fromEntries(FIELDS.map((name, place) => [name, values[place] ?? null]));
    NUMBERS.forEach((name) => (shot[name] = Number(shot[name] || NaN)));
    const [assisted, ...feet] = values.slice(FIELDS.length);
    shot.is_assisted = assisted ? assisted === "true" : null;
    shot.foot_shots = feet.length ? feet.map(Number) : null;
    const isSound = ["home", "away"].includes(shot.side) && shot.result && shot.minute >= 0;
    if (!isSound || ![shot.x, shot.y].every((value) => value >= 0 && value <= 1)) throw new Error();
    return shot;
  };
  return { matchId: parts.get("match"), shots: parts.get("shots")?.split("~").filter(Boolean).map(read) };
}
