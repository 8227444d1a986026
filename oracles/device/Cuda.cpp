// An NVIDIA GPU, through a driver that is loaded at run time.

#include "oracles/device/Device.h"
#include "oracles/device/Driver.h"

#include <cstdlib>
#include <dlfcn.h>
#include <stdexcept>

using namespace forall::device;
using namespace forall::device::driver;
using std::to_string;

/// Shared memory keeps its contents from one launch to the next, so a kernel
/// that reads too early would find the right values of its last run. This
/// kernel overwrites them.
static constexpr const char *kScrubPtx = R"(
.version 7.8
.target sm_80
.address_size 64
.extern .shared .align 4 .b8 pool[];
.visible .entry scrub(.param .u32 pattern, .param .u32 size) {
  .reg .pred %done;
  .reg .u32 %word, %end, %at, %step, %base;
  ld.param.u32 %word, [pattern];
  ld.param.u32 %end, [size];
  mov.u32 %base, pool;
  mov.u32 %at, %tid.x;
  mov.u32 %step, %ntid.x;
  mad.lo.u32 %at, %at, 4, %base;
  add.u32 %end, %end, %base;
again:
  setp.ge.u32 %done, %at, %end;
  @%done ret;
  st.volatile.shared.u32 [%at], %word;
  mad.lo.u32 %at, %step, 4, %at;
  bra again;
}
)";

namespace {
class CudaDevice : public Device {
public:
  CudaDevice();

  std::optional<std::string>
  load(const std::vector<const Job *> &jobs) override;
  uint64_t upload(const Bytes &memory) override;
  void download(Bytes &memory) override;
  Result launch(size_t job, const Launch &launch, void **params,
                int round) override;

private:
  void loadDriver();
  std::string describe(int status) const;
  void check(int status, const char *what) const;
  int getAttribute(int attribute) const;
  std::optional<std::string> loadPtx(const std::string &ptx, void *&loaded);
  void scrubSharedMemory(uint8_t pattern);

#define FORALL_DECLARE(name, ...) int (*name)(__VA_ARGS__) = nullptr; // NOLINT
  FORALL_DRIVER_FUNCTIONS(FORALL_DECLARE)
#undef FORALL_DECLARE

  int device = 0, numProcessors = 0;
  void *module = nullptr, *scrub = nullptr;
  uint64_t address = 0;
  size_t reserved = 0;
};
} // namespace

void CudaDevice::loadDriver() {
  const char *path = std::getenv("FORALL_CUDA_DRIVER");
  void *library = dlopen(path ? path : "libcuda.so.1", RTLD_NOW);
  if (!library)
    throw std::runtime_error(std::string("there is no CUDA driver: ") +
                             dlerror());
  auto find = [&](auto &function, const char *symbol) {
    function = reinterpret_cast<std::decay_t<decltype(function)>>(
        dlsym(library, symbol));
    if (!function)
      throw std::runtime_error(std::string("the CUDA driver has no ") + symbol);
  };
#define FORALL_FIND(name, ...) find(name, #name);
  FORALL_DRIVER_FUNCTIONS(FORALL_FIND)
#undef FORALL_FIND
}

std::string CudaDevice::describe(int status) const {
  const char *text = nullptr;
  return cuGetErrorName(status, &text) == 0 && text
             ? text
             : "CUDA error " + to_string(status);
}

void CudaDevice::check(int status, const char *what) const {
  if (status != 0)
    throw std::runtime_error(what + (": " + describe(status)));
}

int CudaDevice::getAttribute(int attribute) const {
  int value = 0;
  check(cuDeviceGetAttribute(&value, attribute, device),
        "cannot read the device's limits");
  return value;
}

CudaDevice::CudaDevice() {
  // No module is loaded twice, so the driver's cache would only fill the disk.
  setenv("CUDA_CACHE_DISABLE", "1", /*replace=*/0);
  // Lazy loading would compile during a launch, and under its time limit.
  setenv("CUDA_MODULE_LOADING", "EAGER", /*replace=*/0);
  loadDriver();
  check(cuInit(0), "the CUDA driver finds no usable device");
  check(cuDeviceGet(&device, 0), "the CUDA driver finds no usable device");
  char model[256] = "";
  int version = 0, major = getAttribute(kMajor);
  check(cuDeviceGetName(model, sizeof(model) - 1, device),
        "cannot read the device's name");
  check(cuDriverGetVersion(&version), "cannot read the driver's version");
  name = model + (" (sm_" + to_string(major * 10 + getAttribute(kMinor))) +
         ", CUDA " + to_string(version / 1000) + "." +
         to_string(version % 1000 / 10) + ")";
  if (major < 8 || version < 11080)
    throw std::runtime_error("the kernels need sm_80 and CUDA 11.8 or later, "
                             "and the device is " +
                             name);
  capacity.threads = getAttribute(kMaxThreads);
  for (int i = 0; i < 3; ++i) {
    capacity.block[i] = getAttribute(kMaxBlockX + i);
    capacity.grid[i] = getAttribute(kMaxGridX + i);
  }
  capacity.staticShared = getAttribute(kMaxStaticShared);
  capacity.shared = getAttribute(kMaxShared);
  numProcessors = getAttribute(kProcessors);

  void *context = nullptr, *helpers = nullptr;
  check(cuDevicePrimaryCtxRetain(&context, device), "cannot open the device");
  check(cuCtxSetCurrent(context), "cannot open the device");
  if (std::optional<std::string> refusal = loadPtx(kScrubPtx, helpers))
    throw std::runtime_error("the driver cannot compile PTX: " + *refusal);
  check(cuModuleGetFunction(&scrub, helpers, "scrub"), "cannot find a kernel");
  check(cuFuncSetAttribute(scrub, kKernelShared, int(capacity.shared)),
        "cannot reserve shared memory");
}

std::optional<std::string> CudaDevice::loadPtx(const std::string &ptx,
                                               void *&loaded) {
  char log[512] = "";
  int options[] = {kErrorLog, kErrorLogSize};
  // The size goes in place of a pointer.
  void *values[] = {log, reinterpret_cast<void *>(sizeof(log) - 1)}; // NOLINT
  int status = cuModuleLoadDataEx(&loaded, ptx.c_str(), 2, options, values);
  if (status == 0)
    return std::nullopt;
  loaded = nullptr;
  std::string first = log;
  return describe(status) + (*log ? ": " : "") +
         first.substr(0, first.find('\n'));
}

std::optional<std::string>
CudaDevice::load(const std::vector<const Job *> &jobs) {
  if (module)
    check(cuModuleUnload(module), "cannot unload a module");
  return loadPtx(mergePtx(jobs), module);
}

uint64_t CudaDevice::upload(const Bytes &memory) {
  if (memory.size() > reserved) {
    if (reserved)
      check(cuMemFree_v2(address), "cannot free device memory");
    reserved = 2 * memory.size();
    check(cuMemAlloc_v2(&address, reserved), "cannot allocate device memory");
  }
  check(cuMemcpyHtoD_v2(address, memory.data(), memory.size()),
        "cannot copy to the device");
  return address;
}

void CudaDevice::download(Bytes &memory) {
  check(cuMemcpyDtoH_v2(memory.data(), address, memory.size()),
        "cannot copy from the device");
}

/// A block that takes all the shared memory has a processor to itself.
void CudaDevice::scrubSharedMemory(uint8_t pattern) {
  uint32_t word = pattern * 0x01010101u, size = capacity.shared;
  void *params[] = {&word, &size};
  check(cuLaunchKernel(scrub, 2 * numProcessors, 1, 1, 256, 1, 1, size, nullptr,
                       params, nullptr),
        "cannot clear shared memory");
}

Result CudaDevice::launch(size_t job, const Launch &launch, void **params,
                          int round) {
  void *kernel = nullptr;
  int mostThreads = 0;
  check(cuModuleGetFunction(&kernel, module,
                            getMergedName(job, launch.kernel).c_str()),
        "cannot find a kernel");
  check(cuFuncGetAttribute(&mostThreads, kKernelThreads, kernel),
        "cannot read a kernel's limits");
  auto [x, y, z] = launch.block;
  if (x * y * z > mostThreads)
    return Result::skip("threads",
                        "a launch needs " + to_string(x * y * z) +
                            " threads, and there are registers for " +
                            to_string(mostThreads));
  if (launch.dynamicShared)
    check(cuFuncSetAttribute(kernel, kKernelShared, int(launch.dynamicShared)),
          "cannot reserve shared memory");
  if (launch.staticShared || launch.dynamicShared)
    scrubSharedMemory(getPattern(round));

  int status =
      cuLaunchKernel(kernel, launch.grid[0], launch.grid[1], launch.grid[2], x,
                     y, z, launch.dynamicShared, nullptr, params, nullptr);
  if (status == kOutOfResources)
    return Result::skip("resources", "the launch fails: " + describe(status));
  // A kernel's own fault shows here, or already above if it is quick.
  if (status == 0)
    status = cuStreamSynchronize(nullptr);
  if (status == kIllegalAddress || status == kAssert ||
      status == kLaunchTimeout || (status >= kFirstTrap && status <= kLastTrap))
    return {.verdict = status == kLaunchTimeout ? "hang" : "undefined",
            .message = "a kernel faults: " + describe(status),
            .spoils = true};
  check(status, "the launch fails");
  return {};
}

std::unique_ptr<Device> forall::device::openCuda() {
  return std::make_unique<CudaDevice>();
}
