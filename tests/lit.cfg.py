"""The lit suite. ctest passes -Dbuild=BUILD_DIR, -Dllvm=LLVM_BIN_DIR and -Dcxx."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import lit.formats

build = Path(lit_config.params["build"]).resolve()
llvm = Path(lit_config.params["llvm"])
tests = Path(__file__).parent

config.name = "forall-fuzz"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".mlir", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = str(tests)
config.test_exec_root = str(build / "tests" / "lit")
config.environment["PATH"] = os.pathsep.join(
    [str(build / "bin"), str(llvm), os.environ["PATH"]]
)
# The tests give the same results on a machine with a GPU.
config.environment["FORALL_CUDA_DRIVER"] = "/nonexistent/libcuda.so.1"
# A test that wants Vulkan starts with `%vulkan`, which gives it lavapipe.
config.environment["FORALL_VULKAN_LOADER"] = "/nonexistent/libvulkan.so.1"
lavapipe = next(Path("/usr/share/vulkan/icd.d").glob("lvp_icd*.json"), None)
toolkit = os.environ.get("CUDA_HOME", "/usr/local/cuda")
config.environment["CUDA_HOME"] = toolkit
config.environment["FORALL_CACHE"] = str(build / "tests" / "cache")
config.environment["FORALL_BIN"] = str(build / "bin")

# ci/test.sh provides all of these where it can.
compilers = Path(os.environ.get("FORALL_COMPILERS", build / "compilers"))
config.available_features.update(path.name for path in compilers.glob("*"))
if (build / "bin" / "fuzz-pair").exists():
    config.available_features.add("fuzzers")
if shutil.which("dpkg-shlibdeps") and shutil.which("file"):
    config.available_features.add("dpkg")
if lavapipe and shutil.which("spirv-val"):
    config.available_features.add("vulkan")
if (build / "models" / "minilm-layer.output-0.npy").exists():
    config.available_features.add("minilm-layer")
if shutil.which("chromium"):
    config.available_features.add("chromium")
tarball = next(build.glob("forall-fuzz-*-linux-x86_64.tar.xz"), None)
wheel = next(build.glob("forall_fuzz-*.whl"), None)
if tarball and wheel:
    config.available_features.add("tarball")
probe = "command -v slurmd && unshare --net --uts --pid --fork --mount-proc true"
if subprocess.run(probe, shell=True, capture_output=True, check=False).returncode == 0:
    config.available_features.add("namespaces")

config.substitutions += [
    ("%build", str(build)),
    ("%cxx", lit_config.params.get("cxx", "c++")),
    ("%compilers", str(compilers)),
    ("%{python}", sys.executable),
    ("%ptxas", f"{toolkit}/bin/ptxas"),
    ("%stand-in", str(build / "tests" / "libForallStandInDriver.so")),
    ("%tarball", str(tarball)),
    ("%wheel", str(wheel)),
    ("%vulkan", f"unset FORALL_VULKAN_LOADER; export VK_ICD_FILENAMES={lavapipe}"),
    ("%corpus", str(tests.parent / "corpus")),
    # `%exits 1 COMMAND` passes only if COMMAND exits with exactly that code.
    ("%exits", 'bash -c \'"${@:2}"; test $? = "$1"\' exits'),
]
