from tests.portal.patterns.results import finished
from tests.portal.rules import Rule


def result(world):
    return [world.result.id]


def partitioned(world):
    return [finished(world.dataset, "kmeans", k=1).id]


RULES = [
    Rule("patterns:correlated", "owner", args=result),
    Rule("patterns:heatmap", "owner", args=result),
    Rule("patterns:save", "owner", "POST", args=lambda world: [*partitioned(world), 0]),
    Rule("api:partitions", "owner", args=partitioned),
    Rule("api:correlated", "owner", "POST", args=result, json=lambda world: {"gene": "g1"}),
    Rule("api:correlated_table", "owner", "POST", args=result, json=lambda world: {"gene": "g1"}),
]
