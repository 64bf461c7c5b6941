"""How an app says who may use its routes.

Each app has a `route_rules.py` in its own folder under tests/portal, with `RULES`: a list of `Rule`, one for
each route and HTTP method. test_routes.py walks them, and fails on a route that has none.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Rule:
    """`args`, `data` and `json` are functions of the world, whose attributes are the fixtures.

    For example: `Rule("results:result", "owner", args=lambda world: [world.result.id])`.
    """

    route: str  # the name that `reverse` takes
    who: Literal["anyone", "user", "admin", "owner"]  # "owner": a stranger gets 404
    method: str = "GET"
    args: Callable = lambda world: []
    data: Callable = lambda world: {}  # the query, or the form
    json: Callable | None = None
    status: int | None = None  # what an allowed user gets, where that is not a success or a redirect
