"""Failures that are expected, and so are shown without a traceback."""


class WarehouseError(Exception):
    """Its message gives the cause and, where there is one, the next step."""


class BusyError(WarehouseError):
    """A read-write connection holds the file."""


class TooFewShotsError(WarehouseError):
    """There is not enough data to fit on."""


class DamagedError(WarehouseError):
    """The DuckDB file is not as DuckDB wrote it."""

    def __init__(self, file: object, cause: object) -> None:
        self.cause = str(cause).splitlines()[0]
        super().__init__(f"{file} is damaged ({self.cause}). `shotbase rebuild` remakes it.")


class UnusableModelError(WarehouseError):
    """A saved model is missing, damaged, or no longer fits the features."""


class OutdatedError(WarehouseError):
    """The published file has another version's tables."""
