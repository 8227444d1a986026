// A library that answers like the CUDA driver, for tests without a GPU.
//
// It executes no PTX. The end of a kernel's name says what a launch does, and
// any other kernel does nothing. Each is given one buffer of four i32. A module
// that holds the word "refused" does not load. As on a device, every call fails
// once a kernel has faulted. STAND_IN_DEVICES=0 hides the device.

#include "oracles/device/Driver.h"

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <set>
#include <string>
#include <unistd.h>

using namespace forall::device::driver;

constexpr int kInvalidValue = 1, kNoDevice = 100, kInvalidPtx = 218,
              kNotFound = 500;

static int stickyError = 0;

static int runKernel(const std::string &name, void **params) {
  static int numLaunches = 0;
  if (name.ends_with("hangs"))
    pause();
  if (name.ends_with("dies"))
    raise(SIGSEGV);
  if (name.ends_with("invalid"))
    return kInvalidValue;
  if (name.ends_with("faults"))
    stickyError = kIllegalAddress;
  int count = name.ends_with("counts") || name.ends_with("flickers") ? 4
              : name.ends_with("overruns")                           ? 5
              : name.ends_with("forgets")                            ? 3
                                                                     : 0;
  for (int i = 0; i < count; ++i)
    (*static_cast<int **>(params[0]))[i] =
        i + (name.ends_with("flickers") && numLaunches % 2);
  ++numLaunches;
  return 0;
}

// NOLINTBEGIN(readability-identifier-naming,performance-no-int-to-ptr)
extern "C" {
#define FORALL_DECLARE(name, ...) int name(__VA_ARGS__);
FORALL_DRIVER_FUNCTIONS(FORALL_DECLARE)
#undef FORALL_DECLARE

int cuInit(unsigned) {
  const char *count = std::getenv("STAND_IN_DEVICES");
  return count && *count == '0' ? kNoDevice : 0;
}
int cuDriverGetVersion(int *version) { return *version = 12040, 0; }
int cuGetErrorName(int status, const char **name) {
  *name = status == kNoDevice         ? "CUDA_ERROR_NO_DEVICE"
          : status == kInvalidPtx     ? "CUDA_ERROR_INVALID_PTX"
          : status == kIllegalAddress ? "CUDA_ERROR_ILLEGAL_ADDRESS"
                                      : "CUDA_ERROR_INVALID_VALUE";
  return 0;
}
int cuDeviceGet(int *device, int) { return *device = 0; }
int cuDeviceGetName(char *name, int size, int) {
  return std::snprintf(name, size, "stand-in"), 0;
}
int cuDeviceGetAttribute(int *value, int attribute, int) {
  *value = attribute == kMajor                                        ? 8
           : attribute == kMinor                                      ? 0
           : attribute == kMaxShared || attribute == kMaxStaticShared ? 49152
                                                                      : 1024;
  return 0;
}
int cuDevicePrimaryCtxRetain(void **context, int) {
  return *context = &stickyError, 0;
}
int cuCtxSetCurrent(void *) { return 0; }
int cuStreamSynchronize(void *) { return stickyError; }
int cuModuleLoadDataEx(void **module, const void *image, unsigned numOptions,
                       int *options, void **values) {
  const char *text = static_cast<const char *>(image);
  if (!std::strstr(text, "refused"))
    return *module = new std::string(text), stickyError;
  if (numOptions == 2 && options[0] == kErrorLog)
    std::snprintf(static_cast<char *>(values[0]),
                  reinterpret_cast<size_t>(values[1]), "line 1: syntax error");
  return kInvalidPtx;
}
int cuModuleUnload(void *module) {
  return delete static_cast<std::string *>(module), stickyError;
}
int cuModuleGetFunction(void **function, void *module, const char *name) {
  static std::set<std::string> names;
  if (static_cast<std::string *>(module)->find(name) == std::string::npos)
    return kNotFound;
  *function = const_cast<std::string *>(&*names.insert(name).first);
  return stickyError;
}
int cuFuncGetAttribute(int *value, int, void *) {
  return *value = 1024, stickyError;
}
int cuFuncSetAttribute(void *, int, int) { return stickyError; }
int cuMemAlloc_v2(uint64_t *address, size_t size) {
  return *address = reinterpret_cast<uint64_t>(std::malloc(size)), stickyError;
}
int cuMemFree_v2(uint64_t address) {
  return std::free(reinterpret_cast<void *>(address)), stickyError;
}
int cuMemcpyHtoD_v2(uint64_t to, const void *from, size_t size) {
  return std::memcpy(reinterpret_cast<void *>(to), from, size), stickyError;
}
int cuMemcpyDtoH_v2(void *to, uint64_t from, size_t size) {
  return std::memcpy(to, reinterpret_cast<void *>(from), size), stickyError;
}
int cuLaunchKernel(void *function, unsigned, unsigned, unsigned, unsigned,
                   unsigned, unsigned, unsigned, void *, void **params,
                   void **) {
  return stickyError ? stickyError
                     : runKernel(*static_cast<std::string *>(function), params);
}
}
// NOLINTEND(readability-identifier-naming,performance-no-int-to-ptr)
