// mlir-opt with this project's ops, transforms and passes.

#ifndef FORALL_TOOLS_OPT_H
#define FORALL_TOOLS_OPT_H

namespace forall {

/// The main function of forall-opt.
int runForallOpt(int argc, char **argv);

} // namespace forall

#endif // FORALL_TOOLS_OPT_H
