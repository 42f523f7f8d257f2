"""The DuckDB file, and everything that builds or reads it."""

from warehouse.connection import connect, engine
from warehouse.errors import WarehouseError

__all__ = ["WarehouseError", "connect", "engine"]
