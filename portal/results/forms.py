"""Form fields made from declared parameters. The declaration does the checking too."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Self

from analysis.params import Option, Params, ParamsError


@dataclass(frozen=True)
class Field:
    option: Option
    name: str  # in the form
    value: Any
    error: str

    @property
    def text(self) -> str:
        if isinstance(self.value, list | tuple):
            return "\n".join(map(str, self.value))
        if isinstance(self.value, float):
            return repr(self.value).removesuffix(".0")
        return "" if self.value is None else str(self.value)


@dataclass
class Fieldset:
    """The options of one method or step."""

    declared: type[Params]
    prefix: str
    values: Mapping[str, Any] = field(default_factory=dict)
    problems: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def submitted(cls, declared: type[Params], prefix: str, form: Mapping[str, Any]) -> Self:
        values = {
            option.name: _typed(option, form.get(f"{prefix}-{option.name}")) for option in _options(declared)
        }
        fieldset = cls(declared, prefix, values)
        try:
            declared.parse(values)
        except ParamsError as error:
            fieldset.problems = {name.partition(".")[0]: text for name, text in error.problems.items()}
        return fieldset

    @property
    def about(self) -> dict[str, str]:
        """A step's name, title and summary. A template cannot be handed the class: it would call it."""
        return {key: getattr(self.declared, key) for key in ("name", "title", "summary")}

    @property
    def error(self) -> str:
        """What is wrong with the options taken together."""
        return self.problems.get("", "")

    @property
    def fields(self) -> list[Field]:
        return [self._field(option) for option in _options(self.declared)]

    def _field(self, option: Option) -> Field:
        value, error = self.values.get(option.name, option.default), self.problems.get(option.name, "")
        if error and value is None:
            error = "needs a value"
        return Field(option, f"{self.prefix}-{option.name}", value, error)


@cache
def _options(declared: type[Params]) -> list[Option]:
    return declared.options()


def _typed(option: Option, text: str | None) -> Any:
    if option.kind == "boolean":
        return text is not None
    if text is None:
        return option.default
    if option.kind == "array":
        return [line.strip() for line in text.splitlines() if line.strip()]
    return text.strip() or ("" if option.default == "" else None)
