// What `check` does: judges the sections of given files, and reports them in
// order.

#ifndef FORALL_CAMPAIGN_CHECKFILES_H
#define FORALL_CAMPAIGN_CHECKFILES_H

#include "check/CheckOptions.h"
#include "sources/CaseSource.h"

namespace forall {

struct CheckFilesOptions {
  CheckOptions check;
  FileOptions reading;
  unsigned jobs = 1;
  /// See `CaseResults`.
  bool json = false, expects = false;
  /// If set, the folder for findings, a summary, JUnit XML and the report page.
  std::string out;
  /// If set, the file of an `XfailList`, and whether the run writes it.
  std::string xfail;
  bool updatesXfail = false;
};

Expected<ExitCode> checkFiles(ArrayRef<std::string> files,
                              const CheckFilesOptions &options);

} // namespace forall

#endif // FORALL_CAMPAIGN_CHECKFILES_H
