// forall-fuzz with one more op, `demo.distance`, and a family that uses it.

#include "compiler/Registration.h"
#include "generators/Families.h"
#include "generators/Script.h"
#include "generators/Structured.h"
#include "oracles/ScalarKernel.h"
#include "tools/Driver.h"

#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpDefinition.h"

using namespace forall;

// A real project has its dialect already, from TableGen.
namespace demo {
/// How far apart two signed integers are.
struct DistanceOp : mlir::Op<DistanceOp, mlir::OpTrait::OneResult,
                             mlir::OpTrait::NOperands<2>::Impl> {
  using Op::Op;
  static StringRef getOperationName() { return "demo.distance"; }
  static ArrayRef<StringRef> getAttributeNames() { return {}; }
};

struct DemoDialect : mlir::Dialect {
  explicit DemoDialect(mlir::MLIRContext *context)
      : Dialect(getDialectNamespace(), context,
                mlir::TypeID::get<DemoDialect>()) {
    addOperations<DistanceOp>();
  }
  static StringRef getDialectNamespace() { return "demo"; }
};
} // namespace demo

static std::optional<int64_t> computeDistance(int64_t lhs, int64_t rhs,
                                              const ElementType &) {
  return uint64_t(std::max(lhs, rhs)) - uint64_t(std::min(lhs, rhs));
}

/// The distances between two vectors, tiled for a number of threads.
static SmallVector<gen::Value, 2> generateDistances(gen::Builder &b,
                                                    gen::Script &script) {
  int64_t size = b.choices.between(1, 40);
  gen::Dims dims = {{size, b.feature("dynamic-shapes", 50)}};
  gen::Element element = gen::Element::named("i32");
  gen::GenericOp op{.isReduction = {false}, .tag = "root"};
  for (int i = 0; i < 2; ++i)
    op.inputs.push_back({b.argument(dims, element), {"d0"}});
  op.inits.push_back({b.empty(dims, element), {"d0"}});
  SmallVector<gen::Value> results =
      op.emit(b, [&](ArrayRef<gen::Value> in, ArrayRef<gen::Value>) {
        std::string name = b.define("d", "\"demo.distance\"(" + gen::names(in) +
                                             ") : (i32, i32) -> i32");
        return SmallVector<gen::Value>{{name, {}, element}};
      });
  int64_t threads = b.choices.between(1, 8);
  script.apply(strfmt("structured.tile_using_forall {0} num_threads [{1}]",
                      script.matchTag("root"), threads),
               /*numOperands=*/1, /*numResults=*/2);
  return {results.front()};
}

int main(int argc, char **argv) {
  addDialects([](mlir::DialectRegistry &registry) {
    registry.insert<demo::DemoDialect>();
  });
  addElementwise(Semantics::get(), "demo.distance",
                 {.onIntegers = computeDistance});
  addFamily({"demo", "distances, tiled for threads", generateDistances, 4});
  return runForallFuzz(argc, argv);
}
