"""Failures that are expected, and so are shown without a traceback."""


class WarehouseError(Exception):
    """Its message gives the cause and, where there is one, the next step."""


class BusyError(WarehouseError):
    """A read-write connection holds the file."""


class TooFewShotsError(WarehouseError):
    """There is not enough data to fit on."""
