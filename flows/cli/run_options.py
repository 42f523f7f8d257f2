"""Gives a command some of the fields of `Options` as its own options."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any

import typer
from pydantic import ValidationError

from flows.cli import params
from flows.options import Options

Command = Callable[..., None]


def with_options(*names: str) -> Callable[[Command], Command]:
    """Give a command these options, with --home and --lock-wait, as its first argument."""
    names = ("home", *names, "lock_wait")

    def decorate(command: Command) -> Command:
        @wraps(command)
        def wrapper(**given: Any) -> None:
            try:
                options = Options(**{name: given.pop(name) for name in names})
            except ValidationError as error:
                first = error.errors()[0]
                name = "".join(f"--{part}: ".replace("_", "-") for part in first["loc"])
                raise typer.BadParameter(
                    name + first["msg"].removeprefix("Value error, ")
                ) from None
            command(options, **given)

        _, *own = inspect.signature(command).parameters.values()
        parameters = [*own, *map(_parameter, names)]
        wrapper.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        wrapper.__annotations__ = {each.name: each.annotation for each in parameters}
        return wrapper

    return decorate


def _parameter(name: str) -> inspect.Parameter:
    field = Options.model_fields[name]
    own = Annotated[field.annotation, params.option(name.replace("_", "-"), str(field.description))]  # type: ignore[name-defined]
    annotation = {"home": params.HomePath, "today": params.Today}.get(name, own)
    kind = inspect.Parameter.KEYWORD_ONLY
    return inspect.Parameter(name, kind, default=field.default, annotation=annotation)
