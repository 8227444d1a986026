"""A lit suite with the substitutions of MLIR's own, for the tests of findings."""

import shutil
from pathlib import Path

import lit.formats

libraries = Path(shutil.which("mlir-runner")).resolve().parents[1] / "lib"
config.name = "stock"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir"]
config.substitutions += [
    (f"%{name}", str(libraries / f"lib{name}.so"))
    for name in ("mlir_runner_utils", "mlir_c_runner_utils")
]
