// The tarball's one program. The name that it is run by says which tool it is.

#include "tools/Driver.h"
#include "tools/Opt.h"

#include "llvm/Support/Path.h"

#include <cmath>
#include <cstdlib>
#include <unistd.h>

// Of all that is linked in, only these two would need a glibc after 2.34.

extern "C" uint32_t arc4random() noexcept {
  uint32_t number = 0;
  if (getentropy(&number, sizeof(number)) != 0)
    std::abort();
  return number;
}

extern "C" double hypot(double x, double y) noexcept {
  return double(hypotl(x, y));
}

int main(int argc, char **argv) {
  if (argc > 0 && llvm::sys::path::filename(argv[0]) == "forall-opt")
    return forall::runForallOpt(argc, argv);
  return forall::runForallFuzz(argc, argv);
}
