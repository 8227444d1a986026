// Results as JUnit XML.

#ifndef FORALL_REPORT_JUNIT_H
#define FORALL_REPORT_JUNIT_H

#include "store/GateResult.h"

namespace forall {

std::string toJUnit(const GateResult &gate);

} // namespace forall

#endif // FORALL_REPORT_JUNIT_H
