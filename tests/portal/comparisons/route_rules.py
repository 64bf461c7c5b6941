from tests.portal.comparisons.studies import comparison
from tests.portal.rules import Rule


def compared(world):
    if "comparison" not in vars(world):
        world.comparison = comparison(world.owner)
    return [world.comparison.id]


RULES = [
    Rule("api:findings", "owner", args=compared),
    Rule("api:findings_numbers", "owner", args=compared),
    Rule("api:findings_values", "owner", "POST", compared, json=lambda world: {"genes": [0]}),
    Rule("api:findings_hits", "owner", "POST", compared, json=lambda world: {"genes": [0]}),
]
