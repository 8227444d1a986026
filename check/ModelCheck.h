// A model is a case whose one step is all of iree-compile. See `Case::isModel`.

#ifndef FORALL_CHECK_MODELCHECK_H
#define FORALL_CHECK_MODELCHECK_H

#include "check/Sandbox.h"

namespace forall {

/// Judges only the ends of the compilation: the model where its dispatches are
/// formed, each dispatch where it is converted to LLVM, and the compiled
/// module.
Outcome checkModel(Sandbox &sandbox, const Case &model);

struct WrongPass {
  /// Its name is empty if no pass in scope is to blame.
  PipelinePass pass;
  /// The function before and after it, where the dump shows that.
  std::string before, after;
};

/// Finds the pass behind `failure`, which `checkModel` gave.
WrongPass findWrongPass(Sandbox &sandbox, const Case &model,
                        const Outcome &failure);

} // namespace forall

#endif // FORALL_CHECK_MODELCHECK_H
