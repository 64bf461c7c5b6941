"""Runs R on matrices, for comparing with Bioconductor. Mark a test that uses it with `r`."""

import subprocess
import tempfile
from pathlib import Path

import numpy as np

# Raw doubles, led by the number of dimensions and the dimensions, so that no digit is lost either way.
_PRELUDE = """
take <- function(name) {
  x <- readBin(name, "double", file.size(name) / 8)
  shape <- x[1 + seq_len(x[1])]
  x <- x[-seq_len(1 + x[1])]
  x[is.nan(x)] <- NA
  if (length(shape) > 1) array(x, shape) else x
}
give <- function(...) {
  results <- list(...)
  for (name in names(results)) {
    x <- results[[name]]
    shape <- if (is.null(dim(x))) length(x) else dim(x)
    writeBin(as.double(c(length(shape), shape, x)), paste0(name, ".out"))
  }
}
"""


def run_r(script, **inputs):
    """Each input is an R variable. The script hands numbers back by name: `give(means = rowMeans(x))`."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for variable, given in inputs.items():
            values = np.asarray(given, dtype=float)
            np.concatenate(([values.ndim], values.shape, values.ravel("F"))).tofile(folder / f"{variable}.in")
        loads = "".join(f'{variable} <- take("{variable}.in")\n' for variable in inputs)
        (folder / "script.R").write_text(_PRELUDE + loads + script, encoding="utf-8")
        done = subprocess.run(["Rscript", "script.R"], cwd=folder, capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(f"R failed:\n{done.stderr}")
        return {path.stem: _read(path) for path in folder.glob("*.out")}


def _read(path):
    numbers = np.fromfile(path)
    start = 1 + int(numbers[0])
    values = numbers[start:].reshape(numbers[1:start].astype(int), order="F")
    return np.where(np.isnan(values), np.nan, values)  # R's NA is a signalling NaN, which makes NumPy warn
