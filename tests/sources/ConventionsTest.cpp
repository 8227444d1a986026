#include "sources/Conventions.h"
#include "compiler/Registration.h"
#include "sources/Parse.h"

#include "gtest/gtest.h"

using namespace forall;

/// Whether `text` keeps its conventions with `to` in place of each `from`.
static bool mayReplace(StringRef text, StringRef from, StringRef to) {
  std::unique_ptr<mlir::MLIRContext> context = createContext();
  Outcome problem;
  auto before = parseAnyDialect(*context, {"", text.str()}, problem),
       after =
           parseAnyDialect(*context, {"", replaced(text, from, to)}, problem);
  EXPECT_TRUE(before && after) << problem.message.text;
  return before && after && Conventions(*before).areKeptBy(*after);
}

TEST(Conventions, AnOpDoesNotComeToReadAnEmptyTensor) {
  StringRef text = R"(
    func.func @f(%a: tensor<2x2xf32>, %b: tensor<2x2xf32>) -> tensor<2x2xf32> {
      %empty = tensor.empty() : tensor<2x2xf32>
      %r = linalg.matmul ins(%a, %a : tensor<2x2xf32>, tensor<2x2xf32>) outs(%b : tensor<2x2xf32>) -> tensor<2x2xf32>
      return %r : tensor<2x2xf32>
    })";
  EXPECT_TRUE(mayReplace(text, "outs(%b", "outs(%a"));
  EXPECT_FALSE(mayReplace(text, "outs(%b", "outs(%empty"));
}

TEST(Conventions, TheTargetStaysAsItIs) {
  StringRef text = R"(
    func.func @f(%a: tensor<7xf32>) attributes {hal.executable.target = #hal.executable.target<"cpu", {native_vector_size = 16}>} {
      return
    })";
  EXPECT_TRUE(mayReplace(text, "7x", "2x"));
  EXPECT_FALSE(mayReplace(text, "16", "2"));
  EXPECT_FALSE(mayReplace(text, "{hal.executable.target =", "{other ="));
}

TEST(Conventions, AnEncodingKeepsTheMapOfItsContraction) {
  StringRef text = R"(
    !rows = tensor<3x3xf32, #iree_encoding.encoding<operand_index = 0, iteration_sizes = [3, 3]>>
    func.func @f(%a: !rows, %b: tensor<3xf32>) -> tensor<3xf32> {
      %r = linalg.generic {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (i)>], iterator_types = ["parallel", "reduction"]}
          ins(%a : !rows) outs(%b : tensor<3xf32>) {
      ^bb0(%x: f32, %sum: f32):
        %new = arith.addf %x, %sum : f32
        linalg.yield %new : f32
      } -> tensor<3xf32>
      return %r : tensor<3xf32>
    })";
  EXPECT_TRUE(mayReplace(text, "3x", "2x"));
  EXPECT_FALSE(mayReplace(text, "-> (i, k)", "-> (k, i)"));
}

TEST(Conventions, AScanDoesNotComeToOverwriteItsInput) {
  StringRef text = R"(
    func.func @f(%a: memref<2xi8>, %b: memref<2xi8>, %c: memref<2xi8>) {
      "iree_linalg_ext.scan"(%a, %b) : (memref<2xi8>, memref<2xi8>) -> ()
      return
    })";
  EXPECT_TRUE(mayReplace(text, "(%a, %b)", "(%a, %c)"));
  EXPECT_FALSE(mayReplace(text, "(%a, %b)", "(%a, %a)"));
}

TEST(Conventions, ABindingStaysDense) {
  StringRef text = R"(
    func.func @f() {
      %0 = "hal.interface.binding.subspan"() : () -> memref<5x3xi8, strided<[3, 1], offset: ?>>
      return
    })";
  EXPECT_TRUE(mayReplace(text, "5x", "2x"));
  EXPECT_FALSE(mayReplace(text, "3x", "2x"));
}

TEST(Conventions, WorkgroupsKeepToTheirOwnIterations) {
  StringRef text = R"(
    func.func @f(%end: index) {
      %id = "hal.interface.workgroup.id"() : () -> index
      %count = "hal.interface.workgroup.count"() : () -> index
      scf.for %i = %id to %end step %count {
      }
      return
    })";
  EXPECT_TRUE(mayReplace(text, "to %end", "to %count"));
  EXPECT_FALSE(mayReplace(text, "step %count", "step %end"));
}
