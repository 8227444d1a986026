#include "core/Pipeline.h"
#include "tests/Helpers.h"
#include "triage/Shrink.h"

using namespace forall;
using testing::ElementsAre;

TEST(Pipeline, SplitsIntoPassesWithTheirAnchorsAndOptions) {
  auto passes =
      splitPipeline(" builtin.module( a , gpu.module(gpu.func(b{x=\"}),\" "
                    "y={c,d(e)}}), f),g)");
  ASSERT_EQ(passes.size(), 4U);
  EXPECT_THAT(passes[1].anchors, ElementsAre("gpu.module", "gpu.func"));
  EXPECT_EQ(passes[1].name, "b");
  EXPECT_EQ(passes[1].options, "{x=\"}),\" y={c,d(e)}}");
  EXPECT_THAT(passes[2].anchors, ElementsAre("gpu.module"));
  EXPECT_TRUE(passes[3].anchors.empty());
}

TEST(Pipeline, JoinsWhatItSplit) {
  for (StringRef text : {"builtin.module()", "builtin.module(a)",
                         "builtin.module(f(a,g(b{k=1}),c),h(d),e)"})
    EXPECT_EQ(joinPipeline(splitPipeline(text)), text);
}

TEST(Pipeline, ShrinksToWhatIsNeeded) {
  std::string best = "a,b{x=1},f(c,d{y=2},e),g,h";
  shrinkPipeline(best, [&](const std::string &text) {
    bool fails = StringRef(text).contains("b{x=1}") &&
                 StringRef(text).drop_front(15).contains('d');
    best = fails ? text : best;
    return fails;
  });
  EXPECT_EQ(best, "builtin.module(b{x=1},f(d))");
}
