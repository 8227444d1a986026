// Chooses the generated cases that a short run should start with.

#ifndef FORALL_CAMPAIGN_COVERINGS_H
#define FORALL_CAMPAIGN_COVERINGS_H

#include "generators/Families.h"

namespace forall {

/// The numbers of cases of `source` that between them have each step and each
/// feature of each family, and then each pair of those, as far as its first few
/// thousand cases do.
std::vector<uint64_t> listCoveringCases(const Source &source);

} // namespace forall

#endif // FORALL_CAMPAIGN_COVERINGS_H
