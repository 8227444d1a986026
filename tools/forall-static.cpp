// The tarball's one program. The name that it is run by says which tool it is.

#include "tools/Driver.h"
#include "tools/Opt.h"

#include "llvm/Support/Path.h"

#include <cstdlib>
#include <unistd.h>

/// Of all that is linked in, only the C++ library's use of this would need
/// glibc 2.36.
extern "C" uint32_t arc4random() noexcept {
  uint32_t number = 0;
  if (getentropy(&number, sizeof(number)) != 0)
    std::abort();
  return number;
}

int main(int argc, char **argv) {
  if (argc > 0 && llvm::sys::path::filename(argv[0]) == "forall-opt")
    return forall::runForallOpt(argc, argv);
  return forall::runForallFuzz(argc, argv);
}
