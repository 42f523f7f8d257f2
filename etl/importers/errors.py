"""The reasons why a file is not imported."""

from etl.errors import EtlError


class RefusedError(EtlError):
    """The file is of a kind that we read, but it is wrong or ambiguous."""


class UnplacedError(RefusedError):
    """Nothing shows the file's league. Another file of the same import may yet do so."""


class UnrelatedError(EtlError):
    """The file holds nothing that we read. It is skipped in a folder, and refused when named."""
