// Standard output and error, for text that people and CI logs read. Both pass
// each line through `toLogText`, so no file name or message acts as a command.

#ifndef FORALL_CORE_CONSOLE_H
#define FORALL_CORE_CONSOLE_H

#include "llvm/Support/raw_ostream.h"

namespace forall {

/// They pass whole lines on to `llvm::outs()` and `llvm::errs()`.
llvm::raw_ostream &consoleOut();
llvm::raw_ostream &consoleErr();

} // namespace forall

#endif // FORALL_CORE_CONSOLE_H
