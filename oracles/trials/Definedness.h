// Whether a run of an original program defines anything to compare with.

#ifndef FORALL_ORACLES_TRIALS_DEFINEDNESS_H
#define FORALL_ORACLES_TRIALS_DEFINEDNESS_H

#include "oracles/trials/Inputs.h"

namespace forall {

/// Sets `reference.problem` and `reference.numUndefined` from its run.
void judgeOriginal(Reference &reference, bool mayLackOutputs);

/// Whether all that the run computes comes from memory that nothing has
/// written.
bool usesOnlyUnwrittenMemory(const Execution &execution);

} // namespace forall

#endif // FORALL_ORACLES_TRIALS_DEFINEDNESS_H
