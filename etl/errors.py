"""Failures that are expected, and so are shown without a traceback."""

from enum import StrEnum


class EtlError(Exception):
    """Its message gives the cause and, where there is one, the next step."""


class BadPayloadError(EtlError):
    """The content is not the league or match data it should be."""


class FailureKind(StrEnum):
    """What a failed request says about the site, if every request fails that way."""

    DOWN = "is down"
    REFUSING = "is refusing our requests"
    CHANGED = "has changed its format"
    WRONG_DATA = "is answering with empty or wrong data"


class RequestError(EtlError):
    """One address gave nothing usable, even after retries."""

    def __init__(
        self,
        kind: FailureKind,
        cause: str,
        body: bytes = b"",
        status: int | None = None,
        url: str | None = None,
    ) -> None:
        """`status` and `url` are those of the last reply, after any redirects."""
        super().__init__(cause)
        self.kind = kind
        self.body = body
        self.status = status
        self.url = url


class OutageError(EtlError):
    """The site as a whole cannot be used, so the run stops."""
