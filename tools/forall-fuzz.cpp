// Tells whether a fusion transform changed what a program computes.

#include "tools/Driver.h"

int main(int argc, char **argv) { return forall::runForallFuzz(argc, argv); }
