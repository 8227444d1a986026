#include "compiler/Registration.h"

#include "compiler/IREECodegenOps.h"
#include "compiler/IREEGPUOps.h"
#include "compiler/TransformOps.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/InitAllPasses.h"

#include <mutex>

using namespace mlir;

// MLIR installs the transform.test.* ops without a header.
namespace test {
void registerTestTilingInterfaceTransformDialectExtension(DialectRegistry &);
} // namespace test

void forall::insertPayloadDialects(DialectRegistry &registry) {
  registry.insert<affine::AffineDialect, arith::ArithDialect,
                  bufferization::BufferizationDialect, gpu::GPUDialect,
                  iree_gpu::IREEGPUDialect, linalg::LinalgDialect,
                  memref::MemRefDialect, scf::SCFDialect, tensor::TensorDialect,
                  vector::VectorDialect>();
}

void forall::loadPayloadDialects(MLIRContext &context) {
  DialectRegistry registry;
  insertPayloadDialects(registry);
  for (StringRef name : registry.getDialectNames())
    context.getOrLoadDialect(name);
  // For the warp-level barrier that vector distribution needs.
  context.getOrLoadDialect("nvvm");
}

static auto &getDownstreamDialects() {
  static std::vector<std::function<void(DialectRegistry &)>> adders;
  return adders;
}

void forall::addDialects(std::function<void(DialectRegistry &)> add) {
  getDownstreamDialects().push_back(std::move(add));
}

void forall::registerEverything(DialectRegistry &registry) {
  static std::once_flag passesRegistered;
  std::call_once(passesRegistered, [] {
    registerAllPasses();
    registerForallPasses();
  });
  registerAllDialects(registry);
  registerAllExtensions(registry);
  test::registerTestTilingInterfaceTransformDialectExtension(registry);
  insertPayloadDialects(registry);
  registry.insert<iree_codegen::IREECodegenDialect>();
  registerTransformOps(registry);
  for (const auto &add : getDownstreamDialects())
    add(registry);
}

std::unique_ptr<MLIRContext> forall::createContext() {
  DialectRegistry registry;
  registerEverything(registry);
  auto context =
      std::make_unique<MLIRContext>(registry, MLIRContext::Threading::DISABLED);
  context->printOpOnDiagnostic(false);
  context->loadDialect<transform::TransformDialect>();
  context->getOrLoadDialect("func");

  return context;
}
