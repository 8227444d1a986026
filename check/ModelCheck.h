// A model is a case whose steps are all of iree-compile. See `Driver`.

#ifndef FORALL_CHECK_MODELCHECK_H
#define FORALL_CHECK_MODELCHECK_H

#include "check/History.h"

namespace forall {

/// Judges only the ends of the compilation: the model where its dispatches are
/// formed, each dispatch where it is converted to LLVM, and the compiled
/// module.
Outcome checkModel(Sandbox &sandbox, const Case &model,
                   const Settings &settings);

/// The history of the function that `failure` is about, from a dump of each
/// pass. `model` may also be the case of a pipeline.
std::unique_ptr<History> recordModel(Sandbox &sandbox, const Case &model,
                                     const Outcome &failure,
                                     const Settings &settings);

} // namespace forall

#endif // FORALL_CHECK_MODELCHECK_H
