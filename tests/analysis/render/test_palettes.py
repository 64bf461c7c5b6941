import json

import numpy as np
import pytest

from analysis.render import palettes


def test_values_index_the_table_from_full_low_colour_to_full_high():
    values = np.array([-1e300, -3, -1.5, 0, 0.011, 0.012, 1.5, 3, np.inf, np.nan])
    assert palettes.colour_indices(values, 3).tolist() == [0, 0, 64, 127, 127, 128, 191, 254, 254, 255]


def test_red_is_high_green_is_low_and_grey_is_missing():
    table = palettes.colour_table("red-green", "medium")
    assert [table[i] for i in (0, 127, 254, 255)] == ["#00ff00", "#000000", "#ff0000", "#909090"]


@pytest.mark.parametrize("palette", palettes.PALETTES)
def test_no_grey_is_near_a_colour_of_a_palette(palette):
    colours = palettes.as_rgb(palettes.PALETTES[palette]).astype(int)
    for grey in palettes.as_rgb(list(palettes.GREYS.values())):
        assert np.linalg.norm(colours - grey, axis=1).min() > 30


def test_the_colours_can_be_sent_as_json():
    assert json.loads(json.dumps(palettes.as_json()))["palettes"] == palettes.PALETTES
