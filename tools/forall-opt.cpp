#include "tools/Opt.h"

int main(int argc, char **argv) { return forall::runForallOpt(argc, argv); }
