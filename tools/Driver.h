// The command line of forall-fuzz, for it and for downstream programs.

#ifndef FORALL_TOOLS_DRIVER_H
#define FORALL_TOOLS_DRIVER_H

// The installed CMake package says where the tools and the known issues are.
#ifndef FORALL_TOOLS_DIR
#define FORALL_TOOLS_DIR nullptr
#endif

namespace forall {

/// Carries out the command, and gives the exit code. Before this, a program may
/// call `addDialects`, `Semantics::get().add` and `addFamily`.
int runForallFuzz(int argc, char **argv,
                  const char *toolsDir = FORALL_TOOLS_DIR);

} // namespace forall

#endif // FORALL_TOOLS_DRIVER_H
