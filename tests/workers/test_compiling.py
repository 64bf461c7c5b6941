import numba

from workers.compiling import STAGE, telling_of_compilation


def test_a_compilation_is_a_stage_of_its_own_and_only_once():
    told = []
    double = numba.njit(lambda number: 2 * number)  # noqa: TID251 (a kernel would be cached)
    with telling_of_compilation(lambda *news: told.append(news)) as progress:
        progress("Clustering", 0.5)
        double(1)
        double(2)
    assert told == [("Clustering", 0.5), (STAGE, None), ("Clustering", 0.5)]
