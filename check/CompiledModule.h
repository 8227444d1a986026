// Runs what IREE has built with IREE's own runtime, and compares that with the
// interpreter's run of the model.

#ifndef FORALL_CHECK_COMPILEDMODULE_H
#define FORALL_CHECK_COMPILEDMODULE_H

#include "check/Sandbox.h"

namespace forall {

/// The executor under which a module that is compiled with `flags` is to run:
/// `host` for IREE's CPU driver, and `cuda` for its CUDA driver.
std::optional<Executor> chooseDriver(ArrayRef<std::string> flags,
                                     const Executors &executors);

/// `module` holds the bytes that the compiler has made of `model`, and
/// `runtime` is the path of iree-run-module. What cannot be run is skipped.
Outcome runCompiledModule(Sandbox &sandbox, const Case &model, StringRef module,
                          StringRef runtime, Executor driver);

} // namespace forall

#endif // FORALL_CHECK_COMPILEDMODULE_H
