#include "triage/Grouping.h"
#include "tests/Helpers.h"

using namespace forall;

static Signature makeFailure(Verdict verdict, std::vector<std::string> traits,
                             StringRef symptom = "") {
  return {"tile", {verdict}, symptom.str(), std::move(traits)};
}

static Finding makeFinding(const Signature &failure) {
  return {
      {.id = failure.getCause(), .signatures = {failure.widen()}, .hits = 1},
      Outcome::make(failure.verdicts.front(), ""),
      "",
      {{"case.mlir", failure.describe()}}};
}

TEST(Grouping, AFailureWithMoreTraitsIsAHit) {
  FindingGroups groups;
  EXPECT_TRUE(
      groups.add(makeFinding(makeFailure(Verdict::Race, {"pad"}))).isNew);
  Signature more = makeFailure(Verdict::Mismatch, {"index", "pad"});
  EXPECT_FALSE(groups.add(makeFinding(more)).changed);
  EXPECT_TRUE(groups.addHit(more, 5));
  ASSERT_EQ(groups.findings.size(), 1U);
  EXPECT_EQ(groups.findings[0].hits, 7);
}

TEST(Grouping, AnotherStepTraitOrKindOfVerdictIsAnotherCause) {
  FindingGroups groups;
  Signature first = makeFailure(Verdict::Race, {"pad"}), otherStep = first;
  otherStep.step = "fuse-consumer";
  for (const Signature &failure :
       {first, otherStep, makeFailure(Verdict::Race, {"index"}),
        makeFailure(Verdict::Crash, {"pad"})}) {
    EXPECT_FALSE(groups.explains(failure));
    EXPECT_TRUE(groups.add(makeFinding(failure)).isNew);
    EXPECT_TRUE(groups.explains(failure));
  }
  EXPECT_EQ(groups.findings.size(), 4U);
}

TEST(Grouping, AFindingWithFewerTraitsTakesInThoseThatItCovers) {
  FindingGroups groups;
  Finding narrow = makeFinding(makeFailure(Verdict::Race, {"index", "pad"}));
  groups.add(narrow);
  groups.add(makeFinding(makeFailure(Verdict::Race, {"pack"})));
  auto addition = groups.add(makeFinding(makeFailure(Verdict::Race, {"pad"})));
  ASSERT_EQ(addition.covered.size(), 1U);
  EXPECT_EQ(addition.covered[0].mergedInto, addition.changed->id);
  EXPECT_EQ(addition.changed->hits, 2);
  EXPECT_EQ(addition.changed->files["merged-" + narrow.id + ".mlir"],
            narrow.files["case.mlir"]);
  EXPECT_EQ(groups.findings.size(), 2U);
}

TEST(Grouping, AnotherSymptomOfOneCauseKeepsItsCase) {
  FindingGroups groups;
  groups.add(makeFinding(makeFailure(Verdict::InvalidIR, {"pad"}, "a")));
  Finding other = makeFinding(makeFailure(Verdict::InvalidIR, {"pad"}, "b"));
  auto addition = groups.add(other);
  ASSERT_TRUE(addition.changed);
  EXPECT_FALSE(addition.isNew);
  EXPECT_EQ(addition.changed->signatures.size(), 2U);
  EXPECT_EQ(addition.changed->files["variant-2.mlir"],
            other.files["case.mlir"]);
}

TEST(Grouping, TheSameTitleForAReadAndAWriteIsOneFinding) {
  FindingGroups groups;
  auto add = [&](const std::string &op) {
    Finding finding = makeFinding(makeFailure(Verdict::Mismatch, {op}));
    finding.title = "a pass gives wrong values on " + op;
    return groups.add(finding).isNew;
  };
  EXPECT_TRUE(add("vector.transfer_read"));
  EXPECT_FALSE(add("vector.transfer_write"));
  EXPECT_TRUE(add("vector.gather"));
  EXPECT_TRUE(groups.explains(
      makeFailure(Verdict::Mismatch, {"vector.transfer_write"})));
  EXPECT_TRUE(groups.findings[0].files.contains("variant-2.mlir"));
}
