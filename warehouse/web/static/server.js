// The calculator's requests. An error's message says what went wrong, in words for the visitor.

import { pickShot } from "./address.js";

const PATIENCE_MS = 5000;

async function ask(path, options) {
  const reply = await fetch(path, options).catch(() => null);
  if (!reply) throw new Error("The server does not answer.");
  if (reply.ok) return reply.json();
  const { detail } = await reply.json().catch(() => ({}));
  const message = reply.status === 422 ? "One of them is of a kind that is not in the data." : detail;
  throw Object.assign(new Error(message ?? "The server is not available."), { status: reply.status });
}

// It waits as long as it takes, since nothing else can stand in for a match's shots.
export const fetchMatch = (matchId) => ask(`/api/matches/${encodeURIComponent(matchId)}`);

export function fetchScores(shots, matchId) {
  return ask("/api/score", {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ shots: shots.map(pickShot), match_id: matchId }),
    signal: AbortSignal.timeout(PATIENCE_MS),
  });
}
