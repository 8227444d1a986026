#include "sources/mutation/Mutation.h"
#include "compiler/Registration.h"

#include "gmock/gmock.h"

using namespace forall;
using testing::HasSubstr;
using testing::IsSupersetOf;
using testing::Not;

/// The valid mutants of `text` for a range of seeds.
static std::vector<Mutation> mutateOften(const std::string &text) {
  std::unique_ptr<mlir::MLIRContext> context = createContext();
  Case seed{.name = "seed.mlir", .text = text, .pipeline = "cse"};
  std::vector<Mutation> valid;
  for (uint64_t number : llvm::seq<uint64_t>(600)) {
    Choices choices = Choices::fromSeed(1, number);
    if (Mutation made = mutate(*context, seed, seed, choices); made.result)
      valid.push_back(std::move(made));
  }
  return valid;
}

static std::string getText(const Mutation &mutation) {
  return mutation.result.value_or(Case()).text;
}

TEST(Mutation, SizesChangeThroughAReshape) {
  std::vector<Mutation> mutants = mutateOften(R"(
    func.func @f(%a: tensor<6x5xf32>, %b: tensor<2x3x5xf32>) -> tensor<2x3x5xf32> {
      %e = tensor.expand_shape %a [[0, 1], [2]] output_shape [2, 3, 5] : tensor<6x5xf32> into tensor<2x3x5xf32>
      %r = linalg.add ins(%e, %b : tensor<2x3x5xf32>, tensor<2x3x5xf32>) outs(%b : tensor<2x3x5xf32>) -> tensor<2x3x5xf32>
      return %r : tensor<2x3x5xf32>
    })");
  EXPECT_GT(mutants.size(), 500U);
  std::set<std::string> edits;
  std::string all;
  for (const Mutation &mutant : mutants) {
    edits.insert(mutant.edits.begin(), mutant.edits.end());
    all += getText(mutant);
  }
  EXPECT_THAT(edits, IsSupersetOf({"size", "dynamic-size", "mixed-types",
                                   "layer", "consumers", "unused"}));
  EXPECT_TRUE(
      StringRef(all).contains("tensor<3x5xf32> into tensor<1x3x5xf32>"));
  EXPECT_TRUE(StringRef(all).contains("into tensor<?x?x?xf32>"));
}

TEST(Mutation, ADispatchKeepsItsSignature) {
  std::string body = R"(
      %e = tensor.empty() : tensor<4xf32>
      %c = arith.constant 1.0 : f32
      %f = linalg.fill ins(%c : f32) outs(%e : tensor<4xf32>) -> tensor<4xf32>
      %g = linalg.add ins(%f, %f : tensor<4xf32>, tensor<4xf32>) outs(%e : tensor<4xf32>) -> tensor<4xf32>
      "test.use"(%g) : (tensor<4xf32>) -> ()
      return
    })";
  auto countWithArguments = [](const std::string &text) {
    std::vector<Mutation> mutants = mutateOften(text);
    EXPECT_GT(mutants.size(), 100U);
    return llvm::count_if(mutants, [](const Mutation &mutant) {
      return !StringRef(getText(mutant)).contains("@f() {");
    });
  };
  EXPECT_GT(countWithArguments("func.func @f() {" + body), 0);
  EXPECT_EQ(
      countWithArguments(
          R"(func.func @f() { %b = "hal.interface.binding.subspan"() : () -> memref<4xf32>)" +
          body),
      0);
}

TEST(Mutation, AVectorLayoutKeepsItsShape) {
  unsigned numSerial = 0;
  for (const Mutation &mutant : mutateOften(R"(
    func.func @f(%v: vector<8xf32>) -> vector<8xf32> {
      %r = "iree_vector_ext.to_layout"(%v) <{layout = #iree_vector_ext.nested_layout<subgroup_tile = [1], batch_tile = [1], outer_tile = [1], thread_tile = [8], element_tile = [1], subgroup_strides = [0], thread_strides = [1]>}> : (vector<8xf32>) -> vector<8xf32>
      return %r : vector<8xf32>
    })")) {
    std::string text = getText(mutant);
    if (!StringRef(text).contains("thread_tile = [1]"))
      continue;
    ++numSerial;
    EXPECT_THAT(text, HasSubstr("thread_strides = [0]"));
    EXPECT_THAT(text, Not(HasSubstr("batch_tile = [1], outer_tile = [1], "
                                    "thread_tile = [1], element_tile = [1]")));
  }
  EXPECT_GT(numSerial, 0U);
}
