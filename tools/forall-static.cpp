// The tarball's one program. The name that it is run by says which tool it is.

#include "tools/Driver.h"
#include "tools/Opt.h"

#include "llvm/Support/Path.h"

int main(int argc, char **argv) {
  if (argc > 0 && llvm::sys::path::filename(argv[0]) == "forall-opt")
    return forall::runForallOpt(argc, argv);
  return forall::runForallFuzz(argc, argv);
}
