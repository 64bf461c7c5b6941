from itertools import pairwise

from analysis.dataset import Axis
from analysis.render.tracks import default_tracks, ranks, track


def test_labels_with_fractions_are_ranked_by_their_value():
    assert ranks(["0.5 h", "10 h", "0.25 h", "2 h"]) == [1, 3, 0, 2]


def test_partitions_are_a_track_however_many_they_and_the_other_annotations_are():
    labels = [f"P{number}" for number in range(20)]
    others = {f"column {number}": list("ab" * 10) for number in range(9)}
    axis = Axis.of(labels, annotations={**others, "Name": labels, "Partition": labels})
    assert default_tracks(axis)[:2] == ("Partition", "column 0")
    assert all(left != right for left, right in pairwise(track(axis, "Partition").colours))
