"""The methods and the selection steps, described for scripts."""

from typing import Any

from django.http import HttpRequest
from ninja import Field, Router, Schema

from analysis.methods import METHODS
from analysis.selection import STEPS

router = Router(tags=["declarations"])


class InputOut(Schema):
    name: str
    kind: str
    help: str
    required: bool


class StepOut(Schema):
    name: str
    title: str
    summary: str
    params: dict[str, Any] = Field(description="The options, as a JSON Schema.")

    @staticmethod
    def resolve_params(declared: Any) -> dict[str, Any]:
        return getattr(declared, "params", declared).model_json_schema()  # a step is its own options


class MethodOut(StepOut):
    inputs: list[InputOut]


@router.get("/methods", response=list[MethodOut], url_name="methods")
def list_methods(request: HttpRequest) -> Any:
    return list(METHODS.values())


@router.get("/steps", response=list[StepOut], url_name="steps")
def list_steps(request: HttpRequest) -> Any:
    return list(STEPS.values())
