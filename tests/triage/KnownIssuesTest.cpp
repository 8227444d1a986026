#include "store/KnownIssueFile.h"
#include "tests/Helpers.h"
#include "triage/Finding.h"

using namespace forall;
using testing::HasSubstr;

static const char *const kList = R"(format: 1
issues:
  - id: one
    title: One
    versions: ["22.1"]
    reproducer: one.mlir
    signatures:
      - step: tile
        verdicts: [mismatch]
        traits: [pad, index]
)";

static std::string errorWith(StringRef from, StringRef to) {
  auto [before, after] = StringRef(kList).split(from);
  return test::errorOf(parseKnownIssues((before + to + after).str(), "list"));
}

TEST(KnownIssues, MatchesOnlyItsOwnStepVerdictAndTraits) {
  KnownIssues known = llvm::cantFail(parseKnownIssues(kList, "list"));
  EXPECT_TRUE(
      known.find({"tile", {Verdict::Mismatch}, "", {"index", "pack", "pad"}}));
  EXPECT_FALSE(known.find({"tile", {Verdict::Mismatch}, "", {"index"}}));
  EXPECT_FALSE(known.find({"tile", {Verdict::Race}, "", {"index", "pad"}}));
  EXPECT_FALSE(
      known.find({"fuse-consumer", {Verdict::Mismatch}, "", {"index", "pad"}}));
  known.issues[0].signatures[0].step = "*";
  EXPECT_TRUE(
      known.find({"fuse-consumer", {Verdict::Mismatch}, "", {"index", "pad"}}));
  EXPECT_TRUE(known.issues[0].affects("22.1.8"));
  EXPECT_FALSE(known.issues[0].affects("22.10.0"));
}

TEST(KnownIssues, TheEntryWithTheMostTraitsWins) {
  KnownIssues known{
      .issues = {
          {.id = "wide",
           .signatures = {{"tile", {Verdict::Race}, "", {"pad"}}}},
          {.id = "narrow",
           .signatures = {{"tile", {Verdict::Race}, "", {"index", "pad"}}}}}};
  EXPECT_EQ(known.find({"tile", {Verdict::Race}, "", {"index", "pad"}})->id,
            "narrow");
  EXPECT_EQ(known.find({"tile", {Verdict::Race}, "", {"pack", "pad"}})->id,
            "wide");
}

TEST(KnownIssues, AMemoryErrorMatchesItsSymptomsButNoOtherInvalidIR) {
  Signature pattern =
      Signature{
          "tile", {Verdict::Crash}, "mlir::applyPatternsGreedily", {"pad"}}
          .widen();
  EXPECT_TRUE(pattern.matches({"tile", {Verdict::Hang}, "", {"pad"}}));
  EXPECT_TRUE(
      pattern.matches({"tile", {Verdict::InvalidIR}, "freed IR", {"pad"}}));
  EXPECT_FALSE(
      pattern.matches({"tile", {Verdict::InvalidIR}, "wrong type", {"pad"}}));
}

TEST(KnownIssues, ACrashIsKnownByItsSiteWhicheverStepLeadsThere) {
  Signature crash{"pass a", {Verdict::Crash}, "foldPad", {"pad"}};
  EXPECT_TRUE(crash.widen().matches({"pass b", {Verdict::Crash}, "foldPad"}));
  EXPECT_FALSE(
      crash.widen().matches({"pass a", {Verdict::Crash}, "foldPack", {"pad"}}));
  // A list from before the frames had names.
  EXPECT_TRUE((Signature{"pass a", {Verdict::Crash}, ""}.matches(crash)));
  EXPECT_FALSE((Signature{"pass b", {Verdict::Crash}, ""}.matches(crash)));
}

TEST(KnownIssues, ASignatureWithAListOfStepsMatchesEach) {
  auto parse = [](StringRef steps) {
    return parseKnownIssues(
        strfmt("format: 2\nissues:\n- {{id: a, title: t, versions: [], "
               "reproducer: r, signatures: [{{{0}verdicts: [race]}]}\n",
               steps),
        "list");
  };
  KnownIssues known = llvm::cantFail(parse("steps: [tile, pass cse], "));
  EXPECT_TRUE(known.find({"tile", {Verdict::Race}}));
  EXPECT_TRUE(known.find({"pass cse", {Verdict::Race}}));
  EXPECT_FALSE(known.find({"fuse-consumer", {Verdict::Race}}));
  EXPECT_THAT(test::errorOf(parse("")), HasSubstr("either 'step' or 'steps'"));
  EXPECT_THAT(test::errorOf(parse("step: a, steps: [b], ")),
              HasSubstr("either"));
}

TEST(KnownIssues, AFindingIsKnownByATraitThatItsSignatureHasDropped) {
  Signature exact{"pass p", {Verdict::Race}, "", {"index", "linalg.generic"}};
  KnownIssues known;
  known.issues.push_back({.id = "listed", .signatures = {exact}});
  Finding finding{{.signatures = {exact.widen()}},
                  Outcome::make(Verdict::Race, "")};
  EXPECT_EQ(known.find(finding.getFailure()), nullptr);
  finding.exactFailure = exact;
  EXPECT_NE(known.find(finding.getFailure()), nullptr);
}

TEST(KnownIssues, NamesWhatIsWrongWithAList) {
  EXPECT_THAT(errorWith("format: 1", "format: 3"), HasSubstr("format 3"));
  EXPECT_THAT(errorWith("mismatch", "pass"),
              HasSubstr("list:9:20: not the verdict"));
  EXPECT_THAT(errorWith("pad", "padding"),
              HasSubstr("'padding' is not one of the traits"));
  EXPECT_THAT(errorWith("traits", "trait"), HasSubstr("unknown key 'trait'"));
  EXPECT_THAT(errorWith("title: One", ""), HasSubstr("'title'"));
  EXPECT_THAT(test::errorOf(parseKnownIssues("", "list")),
              HasSubstr("format: 1"));
}

TEST(KnownIssues, AnErrorNamesWhatWasPastedIn) {
  for (auto [text, cause] :
       {std::pair("format: 1\nissues:\n\t- id: a\n",
                  "line 3 is indented with a tab"),
        {"format:\xC2\xA0"
         "1\n",
         "line 1 has a no-break space"},
        {"```yaml\nformat: 1\n```\n", "line 1 is a Markdown fence"}})
    EXPECT_THAT(test::errorOf(parseKnownIssues(text, "list")),
                HasSubstr(cause));
}

TEST(KnownIssues, EveryShippedEntryIsNarrowAndStillReproduces) {
  KnownIssues known = llvm::cantFail(loadKnownIssues(findShippedKnownIssues()));
  ASSERT_FALSE(known.issues.empty());
  Sandbox sandbox(test::getContext(), {.timeout = 1});
  for (const KnownIssue &issue : known.issues) {
    for (const Signature &signature : issue.signatures)
      // The diagnostic of a model's pass says more than the model's ops do.
      EXPECT_TRUE(
          !signature.traits.empty() ||
          (issue.id.starts_with("model-") && signature.symptom.size() > 1))
          << issue.id;
    EXPECT_EQ(test::errorOf(known.loadReproducer(issue, *getLinkedTarget())),
              "no error");
    if (issue.affects(getLinkedVersion()))
      EXPECT_EQ(
          issue.findStaleness(sandbox, llvm::cantFail(known.loadReproducer(
                                           issue, *getLinkedTarget()))),
          std::nullopt)
          << issue.id;
  }
}
