"""The words and codes that sources use for the state of a match."""

from enum import StrEnum

from etl.understat.clubs import name_key


class MatchState(StrEnum):
    PLAYED = "played"
    AWARDED = "awarded"
    NOT_STARTED = "not started"
    IN_PLAY = "in play"
    POSTPONED = "postponed"
    ABANDONED = "abandoned"
    CANCELLED = "cancelled"

    @property
    def is_final(self) -> bool:
        """Whether a score beside it is the match's result."""
        return self in (MatchState.PLAYED, MatchState.AWARDED)

    @property
    def called_off(self) -> str | None:
        """The value for `matches.called_off`. An abandoned match is to be played again."""
        if self in (MatchState.POSTPONED, MatchState.ABANDONED):
            return "postponed"
        return "cancelled" if self is MatchState.CANCELLED else None


_OTHER_WORDS = {
    MatchState.PLAYED: "FT, full time, finished, final, complete, completed, ended, result, AET",
    MatchState.AWARDED: "AWD, WO, walkover, forfeit, technical loss",
    MatchState.NOT_STARTED: "NS, scheduled, timed, fixture, upcoming, unplayed, not played, "
    "incomplete, TBD, TBA, time to be defined",
    MatchState.IN_PLAY: "live, in progress, 1H, first half, HT, half time, 2H, second half, paused",
    MatchState.POSTPONED: "PST, PP, PPD, postp, delayed",
    MatchState.ABANDONED: "ABD, aban, suspended, SUSP, interrupted, INT",
    MatchState.CANCELLED: "CANC, canceled, annulled, void",
}
_STATE_BY_WORD = {
    name_key(word): state
    for state, words in _OTHER_WORDS.items()
    for word in (state.value, *words.split(","))
}


def state_named(text: str) -> MatchState | None:
    """Return the state that a word stands for, as in `FT`, `Match Finished` or `STATUS_FINAL`."""
    return _STATE_BY_WORD.get(name_key(text).removeprefix("match").removeprefix("status"))


def parse_state(text: str) -> MatchState:
    state = state_named(text)
    if state is None:
        known = ", ".join(MatchState)
        raise ValueError(f"the status {text!r:.40} is not known. Write one of {known}")
    return state
