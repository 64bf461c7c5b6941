"""The chance that each regulator is a parent of each node, in a linear dynamic Bayesian network.

A node's next state is a regression on its own past and the present state of a few parents. Coefficients are
integrated out under Zellner's g-prior, and the sets of parents are averaged over by Gibbs sampling: a node
has a few slots, and each in turn is drawn anew from all regulators, or left empty. So two regulators that
explain the same thing share the confidence. Most genes regulate nothing and a few regulate many, so between
rounds each regulator's prior odds are learnt from the targets that it has so far (empirical Bayes).
"""

from functools import partial

import numpy as np

from analysis.compute import in_parallel, kernel
from analysis.dataset import Floats, Positions

MOST_PARENTS = 5
_EXPECTED_PARENTS = 2
_ROUNDS = 4
_DRAWS, _LEAST_DRAWS = 2000, 100  # for each node in the last round; the earlier rounds take a quarter
_WORK = 10**8  # draws × pairs, beyond which fewer draws are taken


def parent_chances(series: list[Floats], regulators: Positions, seed: int) -> tuple[Floats, Floats]:
    """Nodes × regulators: each edge's posterior probability, and the sign of its effect.

    Each of `series` is nodes × times.
    """
    now = _unit_rows(np.hstack([states[:, :-1] for states in series]))
    then = _unit_rows(np.hstack([states[:, 1:] for states in series]))
    before = _unit_rows(np.hstack([np.hstack((states[:, :1], states[:, :-2])) for states in series]))
    (nodes, steps), candidates = now.shape, now[regulators]
    among, past = candidates @ candidates.T, _own_past(before, now, then)
    draws = int(np.clip(_WORK // (nodes * len(regulators)), _LEAST_DRAWS, _DRAWS))
    usual = min(_EXPECTED_PARENTS / len(regulators), 0.25)
    chances, effects = np.zeros((2, nodes, len(regulators)))
    held = np.full((nodes, int(np.clip((steps - 3) // 3, 1, MOST_PARENTS))), -1)

    def sample(round: int, targets: Floats, node: int) -> None:
        # The node's own past is always in the model, so it is taken out of everything else.
        own, persistence = candidates @ past[node], past[node] @ then[node]
        links, left = candidates @ then[node] - persistence * own, max(1 - persistence**2, 1e-12)
        # Its own edges are no evidence for its own prior.
        prior = (targets - chances[node] + 1) / (nodes - 1 + 1 / usual)
        uniforms = np.random.default_rng((seed, round, node)).random(draws // (1 if round == _ROUNDS else 4))
        chances[node], effects[node] = _gibbs(
            among, own, links, left, steps - 3.0, prior / (1 - prior), held[node], uniforms
        )
        chances[node, regulators == node] = 0

    chances += usual
    for round in range(1, _ROUNDS + 1):
        in_parallel(partial(sample, round, chances.sum(axis=0)), range(nodes))
    return chances, np.sign(effects)


def _own_past(before: Floats, now: Floats, then: Floats) -> Floats:
    """The mix of a node's last two states that best predicts its next, since one alone is noisy."""
    apart = _unit_rows(before - np.vecdot(before, now)[:, None] * now)
    return _unit_rows(np.vecdot(then, now)[:, None] * now + np.vecdot(then, apart)[:, None] * apart)


def _unit_rows(states: Floats) -> Floats:
    centered = states - states.mean(axis=1, keepdims=True)
    lengths = np.linalg.norm(centered, axis=1, keepdims=True)
    return centered / np.where(lengths > 1e-12, lengths, np.inf)


@kernel
def _gibbs(
    among: Floats,
    own: Floats,
    links: Floats,
    left: float,
    df: float,
    odds: Floats,
    held: Positions,
    uniforms: Floats,
) -> tuple[Floats, Floats]:
    """One node's chain. `held` has the regulator in each slot, or -1, and is carried on to the next round."""
    count, slots = len(own), len(held)
    chances, effects, factor = np.zeros(count), np.zeros(count), np.empty((slots, count))
    spread, link, weight = np.empty(count), np.empty(count), np.empty(count)
    for draw in range(len(uniforms)):
        held[draw % slots] = -1
        for k in range(count):
            spread[k], link[k] = among[k, k] - own[k] * own[k], links[k]
        # What the other parents leave unexplained of the node and of every regulator: a Cholesky step each.
        residual, others = left, 0
        for parent in held:
            if parent < 0:
                continue
            scale = 1 / np.sqrt(max(spread[parent], 1e-12))
            explained, row = link[parent] * scale, factor[others]
            for k in range(count):
                row[k] = (among[parent, k] - own[parent] * own[k]) * scale
            for earlier in range(others):
                shared = factor[earlier, parent] * scale
                for k in range(count):
                    row[k] -= shared * factor[earlier, k]
            for k in range(count):
                spread[k] -= row[k] * row[k]
                link[k] -= row[k] * explained
            residual -= explained * explained
            chances[parent] += 1
            others += 1
        # Log Bayes factors against the empty slot, with g = df: a unit of information.
        unexplained, best = max(residual, 0.0) + left / df, 0.0
        for k in range(count):
            weight[k] = -np.inf
            if spread[k] > 1e-8:
                gain = min(link[k] * link[k] / spread[k], max(residual, 0.0))
                weight[k] = -0.5 * (df * np.log(1 - gain / unexplained) + np.log(1 + df))
                best = max(best, weight[k])
        total = np.exp(-best) * (slots - others)  # any free slot could be the empty one
        for k in range(count):
            weight[k] = odds[k] * np.exp(weight[k] - best)
            total += weight[k]
        mark = uniforms[draw] * total
        for k in range(count):
            chances[k] += weight[k] / total
            effects[k] += weight[k] / total * link[k]
            if 0 <= mark < weight[k]:
                held[draw % slots] = k
            mark -= weight[k]
    return chances / len(uniforms), effects
