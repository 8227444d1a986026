// Names the cause of a reduced failure.

#ifndef FORALL_TRIAGE_CAUSE_H
#define FORALL_TRIAGE_CAUSE_H

#include "triage/Blame.h"

namespace forall {

/// That of the failure's signature, unless a rule of corpus/shared-causes.yaml
/// shows that it is a bug of tiling, which every fusion does.
std::string findCause(Sandbox &sandbox, const Case &reduced,
                      const Failure &failure);

} // namespace forall

#endif // FORALL_TRIAGE_CAUSE_H
