"""The shapes of the source's two payloads. Scraped and imported data both pass through here."""

import json
import sys
import unicodedata
from contextlib import suppress
from html import unescape
from typing import Annotated, Any, Literal, NotRequired, TypeVar

from pydantic import (
    BeforeValidator,
    ConfigDict,
    Field,
    NaiveDatetime,
    TypeAdapter,
    ValidationError,
    with_config,
)
from typing_extensions import TypedDict

from etl.errors import BadPayloadError
from etl.understat.mending import FieldPath, mend

T = TypeVar("T")

Side = Literal["h", "a"]
SIDES: tuple[Side, Side] = ("h", "a")
Id = Annotated[int, Field(ge=0, lt=2**53)]
TeamId = Annotated[int, Field(gt=-(2**53), lt=2**53)]
Name = Annotated[str, Field(min_length=1, max_length=200)]
Fraction = Annotated[float, Field(ge=0, le=1)]
Amount = Annotated[float, Field(ge=0, le=10_000)]
Count = Annotated[int, Field(ge=0, le=200)]
Season = Annotated[int, Field(ge=2000, le=2200)]
# The source writes an empty object as [].
_EmptyListIsObject = BeforeValidator(lambda value: {} if value == [] else value)

MAX_SHOTS_A_SIDE = 300

_KNOWN_LAST_ACTIONS = """
    Aerial BallRecovery BallTouch BlockedPass Card Challenge ChanceMissed Chipped Clearance
    CornerAwarded Cross CrossNotClaimed Dispossessed End Error FormationChange Foul Goal GoodSkill
    HeadPass Interception KeeperPickup KeeperSweeper LayOff None OffsidePass OffsideProvoked Pass
    PenaltyFaced Punch Rebound Save ShieldBallOpp Smother Standard Start SubstitutionOff
    SubstitutionOn Tackle TakeOn Throughball
"""
LAST_ACTIONS = frozenset(_KNOWN_LAST_ACTIONS.split())
USUAL_VALUES = {
    "lastAction": LAST_ACTIONS,
    "situation": frozenset(["OpenPlay", "FromCorner", "SetPiece", "DirectFreekick", "Penalty"]),
    "shotType": frozenset(["LeftFoot", "RightFoot", "Head", "OtherBodyPart"]),
}
"""Any other value is loaded too, with a warning."""


@with_config(ConfigDict(extra="allow"))
class Shot(TypedDict):
    id: Id
    minute: Count
    result: Literal["Goal", "OwnGoal", "SavedShot", "MissedShots", "BlockedShot", "ShotOnPost"]
    X: Fraction
    Y: Fraction
    xG: Fraction
    player: Name
    h_a: Side
    player_id: Id
    situation: Name
    season: Season
    shotType: Name
    match_id: Id
    h_team: Name
    a_team: Name
    h_goals: Count
    a_goals: Count
    date: NaiveDatetime
    player_assisted: Annotated[str, Field(max_length=200)] | None
    lastAction: Name


SHOT_FIELDS = tuple(Shot.__annotations__)
MATCH_FIELDS = ("season", "h_team", "a_team", "h_goals", "a_goals", "date")
"""What each shot repeats about its match."""


class LineUpRow(TypedDict):
    id: Id
    player_id: Id
    player: Name
    team_id: TeamId
    position: Name
    time: Count
    yellow_card: Count
    red_card: Count
    xGChain: NotRequired[Amount | None]
    xGBuildup: NotRequired[Amount | None]


class Shots(TypedDict):
    h: Annotated[list[Shot], Field(max_length=MAX_SHOTS_A_SIDE)]
    a: Annotated[list[Shot], Field(max_length=MAX_SHOTS_A_SIDE)]


class LineUps(TypedDict):
    h: Annotated[dict[str, LineUpRow], _EmptyListIsObject]
    a: Annotated[dict[str, LineUpRow], _EmptyListIsObject]


class MatchInfo(TypedDict):
    """What a saved match page says of its match: a fixture list's entry under other names."""

    id: Id
    league_id: int
    season: Season
    date: NaiveDatetime
    h: Id
    a: Id
    team_h: Name
    team_a: Name
    h_goals: Count
    a_goals: Count
    h_xg: Amount
    a_xg: Amount
    h_w: Fraction
    h_d: Fraction
    h_l: Fraction


class Match(TypedDict):
    shots: Shots
    rosters: LineUps
    match_info: NotRequired[MatchInfo]
    mended: NotRequired[list[str]]
    """Added by `parse`: each field that broke its rule, and what was done."""


class Club(TypedDict):
    id: NotRequired[Id]
    title: Name


class Score(TypedDict):
    h: Count | None
    a: Count | None


class MatchXg(TypedDict):
    h: Amount | None
    a: Amount | None


Chances = TypedDict("Chances", {"w": Fraction, "d": Fraction, "l": Fraction})  # noqa: UP013
Pressing = TypedDict("Pressing", {"att": Amount, "def": Amount})


class Listing(TypedDict):
    id: Id
    isResult: bool
    h: Club
    a: Club
    goals: Score
    xG: MatchXg
    datetime: NaiveDatetime
    forecast: NotRequired[Chances]


class HistoryRow(TypedDict):
    date: NaiveDatetime
    ppda: NotRequired[Pressing]
    deep: NotRequired[Count]


class Team(TypedDict):
    id: Id
    history: list[HistoryRow]


class League(TypedDict):
    dates: list[Listing]
    teams: Annotated[dict[str, Team], _EmptyListIsObject]
    mended: NotRequired[list[str]]


MATCH = TypeAdapter(Match)
LEAGUE = TypeAdapter(League)


def parse(shape: TypeAdapter[T], content: bytes | dict[str, Any]) -> T:
    """Validate JSON text or a decoded object, and name the first field that breaks its rule.

    In JSON text, a few odd fields are mended, and are noted under the payload's key `mended`.
    """
    try:
        if isinstance(content, bytes):
            return shape.validate_json(content)
        return shape.validate_python(content)
    except ValidationError as error:
        problems = error.errors()
    if isinstance(content, bytes) and (mended := _mended_json(content, problems)):
        with suppress(ValidationError):
            return shape.validate_json(mended)
    raise BadPayloadError(_in_words(problems[0], problems[0]["loc"]))


def _mended_json(content: bytes, problems: list[Any]) -> str | None:
    """Return the JSON with each of pydantic's problems mended, or None if any cannot be."""
    paths = [problem["loc"] for problem in problems]
    if not all(paths):
        return None  # the whole is not JSON, or not an object
    payload = document = json.loads(content)
    if paths[-1][0] == "payload":  # an archive file has its payload one level down
        payload, paths = document.get("payload"), [path[1:] for path in paths]
    remedies = mend(payload, paths)
    if remedies is None:
        return None
    payload["mended"] = [
        f"{_in_words(problem, path)}; {remedy}"
        for problem, path, remedy in zip(problems, paths, remedies, strict=True)
    ]
    return json.dumps(document)


def _in_words(problem: Any, path: FieldPath) -> str:
    field = ".".join(map(str, path)) or "the content"
    if problem["type"] == "missing":
        return f"{field}: {problem['msg']}"
    return f"{field}: {problem['msg']} (found {problem['input']!r:.80})"


def clean_name(text: str) -> str:
    """Return a name in one spelling. The source has apostrophes both plain and as `&#039;`."""
    return sys.intern(" ".join(unicodedata.normalize("NFC", unescape(text)).split()))


def as_match(shots: list[Shot]) -> Match:
    """Return a match with these shots and no line-ups."""
    home = [shot for shot in shots if shot["h_a"] == "h"]
    away = [shot for shot in shots if shot["h_a"] == "a"]
    return {"shots": {"h": home, "a": away}, "rosters": {"h": {}, "a": {}}}


def all_shots(match: Match) -> list[Shot]:
    return match["shots"]["h"] + match["shots"]["a"]


def oddities_in(match: Match) -> set[str]:
    """Describe what loads in this match, but is not as the source has always sent it."""
    shots: list[Any] = all_shots(match)
    oddities = {f"an odd value at {note}" for note in match.get("mended", ())}
    for shot in shots:
        if len(shot) > len(SHOT_FIELDS):
            oddities.update(f"a new shot field {name!r}" for name in shot.keys() - SHOT_FIELDS)
    for field in USUAL_VALUES:
        oddities |= unusual_values(field, {shot[field] for shot in shots})
    return oddities


def unusual_values(field: str, values: set[str]) -> set[str]:
    """Describe each of these values of a field that the source has not been known to use."""
    name = {"lastAction": "last action", "shotType": "shot type"}.get(field, field)
    return {f"a new {name} {value!r}" for value in values - USUAL_VALUES[field]}
