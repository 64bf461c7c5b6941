from django.core.files.base import ContentFile

from tests.portal.fixtures import table
from tests.portal.rules import Rule


def dataset(world):
    return [world.dataset.id]


RULES = [
    Rule("datasets:example", "user", "POST"),
    Rule("datasets:dataset", "owner", args=dataset),
    Rule("datasets:upload", "owner", args=lambda world: [world.dataset.id, 0]),
    Rule("datasets:rename", "owner", "POST", dataset, lambda world: {"name": "New"}),
    Rule("datasets:delete", "owner", "POST", dataset),
    Rule("api:datasets", "user"),
    Rule("api:datasets", "user", "POST", data=lambda world: {"file": ContentFile(table(), "a.txt")}),
    Rule("api:dataset", "owner", args=dataset),
    Rule("api:dataset", "owner", "DELETE", dataset),
]
