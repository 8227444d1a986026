#include "oracles/trials/entry/GpuModules.h"

#include "compiler/IREECodegen.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace forall;

static func::FuncOp makePlain(gpu::GPUFuncOp kernel) {
  ImplicitLocOpBuilder b(kernel.getLoc(), kernel);
  auto function =
      func::FuncOp::create(b, kernel.getName(), kernel.getFunctionType());
  function.setVisibility(kernel.getVisibility());
  if (Attribute size = kernel.getKnownBlockSizeAttr())
    function->setAttr(kKnownBlockSize, size);
  if (Attribute size = kernel.getKnownGridSizeAttr())
    function->setAttr("gpu.known_grid_size", size);
  if (kernel.isKernel())
    function->setAttr(kEveryThread, b.getUnitAttr());
  Block &entry = kernel.front();
  b.setInsertionPointToStart(&entry);
  unsigned count = function.getNumArguments();
  for (BlockArgument memory : entry.getArguments().drop_front(count))
    memory.replaceAllUsesWith(
        memref::AllocaOp::create(b, cast<MemRefType>(memory.getType())));
  entry.eraseArguments(count, entry.getNumArguments() - count);
  function.getBody().takeBody(kernel.getBody());
  function.walk([&](gpu::ReturnOp exit) {
    b.setInsertionPoint(exit);
    func::ReturnOp::create(b, exit.getOperands());
    exit.erase();
  });
  kernel.erase();
  return function;
}

static void launchInPlace(gpu::LaunchFuncOp op, func::FuncOp kernel) {
  ImplicitLocOpBuilder b(op.getLoc(), op);
  for (auto [name, sizes] :
       {std::pair("gpu.known_grid_size", op.getGridSizeOperandValues()),
        {kKnownBlockSize.data(), op.getBlockSizeOperandValues()}})
    if (Attribute known = kernel->getAttr(name))
      b.create(b.getLoc(), b.getStringAttr(kKnownSize),
               {sizes.x, sizes.y, sizes.z}, {}, {{"known", known}});
  auto launch = gpu::LaunchOp::create(b, op.getGridSizeX(), op.getGridSizeY(),
                                      op.getGridSizeZ(), op.getBlockSizeX(),
                                      op.getBlockSizeY(), op.getBlockSizeZ(),
                                      op.getDynamicSharedMemorySize());
  b.setInsertionPointToStart(&launch.getBody().front());
  func::CallOp::create(b, kernel, op.getKernelOperands());
  gpu::TerminatorOp::create(b);
  kernel.setPrivate();
  op.erase();
}

static void dissolve(gpu::GPUModuleOp kernels, ModuleOp parent) {
  SmallVector<std::pair<gpu::LaunchFuncOp, func::FuncOp>> launches;
  for (auto kernel : llvm::to_vector(kernels.getOps<gpu::GPUFuncOp>()))
    if (!kernel.isExternal())
      makePlain(kernel);
  parent.walk([&](gpu::LaunchFuncOp op) {
    // Streams and clusters have no semantics here.
    if (auto kernel = kernels.lookupSymbol<func::FuncOp>(op.getKernelName());
        kernel && op.getKernelModuleName() == kernels.getName() &&
        !op.getAsyncToken() && op.getAsyncDependencies().empty() &&
        !op.hasClusterSize() && op.getGridSizeX().getType().isIndex())
      launches.emplace_back(op, kernel);
  });
  SymbolTable outer(parent), inner(kernels);
  outer.remove(kernels);
  for (Operation &op : kernels.getOps())
    if (auto symbol = dyn_cast<SymbolOpInterface>(op);
        symbol && outer.lookup(symbol.getName()))
      (void)inner.renameToUnique(&op, {&outer});
  for (Operation &op : llvm::make_early_inc_range(kernels.getOps()))
    op.moveBefore(kernels);
  kernels.erase();
  for (auto [op, kernel] : launches)
    launchInPlace(op, kernel);
}

void forall::dissolveGpuModules(ModuleOp module) {
  SmallVector<gpu::GPUModuleOp> all;
  module.walk([&](gpu::GPUModuleOp kernels) { all.push_back(kernels); });
  for (gpu::GPUModuleOp kernels : all)
    if (auto parent = dyn_cast<ModuleOp>(kernels->getParentOp()))
      dissolve(kernels, parent);
}
