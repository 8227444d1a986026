#include "core/Choices.h"
#include "tests/Helpers.h"

using namespace forall;
using testing::ElementsAre;

// Stored seeds and CI logs depend on these never changing.
TEST(Choices, ASeedMeansTheSameOnEveryMachine) {
  Choices choices = Choices::fromSeed(1, 2);
  for (int i = 0; i < 4; ++i)
    choices.below(1000);
  EXPECT_THAT(choices.getRecord(), ElementsAre(761, 918, 282, 428));
}

TEST(Choices, AnEmptyStreamGivesTheSimplestAnswers) {
  Choices choices = Choices::replay({});
  EXPECT_EQ(choices.between(3, 9), 3);
  EXPECT_FALSE(choices.chance(99));
  EXPECT_EQ(choices.weighted({0, 1, 5}), 1U);
  EXPECT_THAT(choices.permutation(3), ElementsAre(0, 1, 2));
}

TEST(Choices, NeverPicksAWeightOfZero) {
  test::checkProperty(100, [] {
    auto value = *rc::gen::arbitrary<uint32_t>();
    for (Choices choices :
         {Choices::fromSeed(value, 0), Choices::replay({value})})
      RC_ASSERT(choices.weighted({0, 3, 0, 1, 0}) % 2 == 1U);
  });
}
