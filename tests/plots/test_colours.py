from itertools import combinations

import numpy as np
import pytest
from matplotlib.colors import to_rgb

from sparsemark_report.figures.palette import colour

# Machado, Oliveira and Fernandes (2009), at full severity, on linear RGB.
VISIONS = {
    "normal": np.eye(3),
    "protan": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deutan": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritan": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
OURS = ["tuned", "csr-row", "csr-vector", "csr-merge", "sliced", "textbook", "kokkos-kernels", "kokkos-kernels-merge"]
CUDA = ["cusparse-csr-alg1", "cusparse-csr-alg2", "cusparse-sell", "cusparse-graph", "cusparse-graph-sell"]
MEETINGS = [
    [*OURS, *CUDA, "cublas", "mkl"],
    [*OURS, "hipsparse", "hipsparse-csr-alg1", "hipsparse-csr-alg2", "hipsparse-csr-alg3", "mkl"],
    ["static", "dynamic", "guided", "nnz-balanced", "merge"],
    ["atomic", "scatter-view", "edge-colour", "gather", "diagonal-colour", "partition", "csr"],
    ["diagonal-fixed-block", "diagonal-first-100"],
    ["host", "offload-all", "offload-spmv", "resident"],
    ["tuned", "single-reduction", "petsc-aij", "petsc-sell", "petsc-single-reduction"],
]


def cielab(variant, vision):
    rgb = np.array(to_rgb(colour(variant)))
    seen = np.clip(vision @ np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4), 0, 1)
    xyz = [[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]] @ seen / [0.9505, 1, 1.089]
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116)
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


@pytest.mark.parametrize("vision", VISIONS.values(), ids=VISIONS)
def test_variants_that_meet_look_different_to_the_colour_blind(vision):
    pairs = {pair for variants in MEETINGS for pair in combinations(variants, 2)}
    assert {(a, b) for a, b in pairs if np.linalg.norm(cielab(a, vision) - cielab(b, vision)) < 10} == set()
