"""The DuckDB file, and everything that builds or reads it."""

from warehouse.errors import WarehouseError
from warehouse.reading import connect, engine

__all__ = ["WarehouseError", "connect", "engine"]
