// Turns a campaign's files into the values that Page.html asks for. The
// template escapes every one of them.

#include "report/Html.h"

#include "report/Diff.h"
#include "triage/Title.h"

#include "core/Files.h"
#include "core/Tensor.h"
#include "report/Terminal.h"
#include "store/FindingStore.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Mustache.h"

#include <cmath>

using namespace forall;
namespace json = llvm::json;

#include "report/Page.html.inc"

/// The template shows a section for any value but `false` or an empty list.
static json::Value textOrFalse(StringRef text) {
  return text.empty() ? json::Value(false) : jsonText(text);
}

static std::string percent(int64_t part, int64_t whole) {
  return strfmt("{0:p0}", whole ? double(part) / double(whole) : 0.0);
}

/// The rows of a tensor, along its last dimension.
static json::Value drawTensor(const OutputReport &output) {
  constexpr int64_t kWidest = 32;
  bool fits = countElements(output.shape) >=
                  output.firstCell + int64_t(output.cells.size()) &&
              output.firstCell >= 0 &&
              llvm::all_of(output.shape, [](int64_t size) { return size > 0; });
  if (!fits)
    return false;
  int64_t width =
      output.shape.empty() ? 1 : std::min(output.shape.back(), kWidest);
  json::Array rows, cells;
  for (auto [i, cell] : llvm::enumerate(output.cells)) {
    cells.push_back(json::Object{
        {"state", cell.state},
        {"value", cell.actual},
        {"wanted", textOrFalse(cell.state == "equal" || cell.state == "free"
                                   ? ""
                                   : cell.expected)},
        {"writer", textOrFalse(cell.writer)},
        {"place",
         joined(delinearize(output.firstCell + int64_t(i), output.shape))}});
    if (int64_t(cells.size()) == width || i + 1 == output.cells.size())
      rows.push_back(json::Object{{"cells", std::exchange(cells, {})}});
  }
  return json::Object{{"name", output.name},
                      {"shape", joined(output.shape)},
                      {"rows", std::move(rows)}};
}

/// Long runs of unchanged lines are cut short.
static json::Array drawDiff(ArrayRef<DiffLine> diff) {
  constexpr size_t kContext = 4;
  json::Array lines;
  bool isCut = false;
  for (auto [place, line] : llvm::enumerate(diff)) {
    bool isNear = llvm::any_of(
        diff.take_front(place + kContext + 1).take_back(2 * kContext + 1),
        [](const DiffLine &own) { return own.sign != ' ' || own.isBlamed; });
    if (!std::exchange(isCut, !isNear) || isNear)
      lines.push_back(json::Object{
          {"kind", line.sign == '+'   ? "added"
                   : line.sign == '-' ? "removed"
                                      : "same"},
          {"blamed", line.isBlamed},
          {"text", jsonText(isNear ? line.sign + line.text : " ...")}});
  }
  return lines;
}

static std::string countHits(int64_t hits) {
  return strfmt("{0} hit{1}", hits, hits == 1 ? "" : "s");
}

/// The RUN line of the finding's case, for the folder that the page is in.
static std::string getCommand(const Finding &finding) {
  std::string text = finding.getFile("case.mlir");
  StringRef line = StringRef(text).split('\n').first;
  if (!line.consume_front("// RUN: "))
    return "";
  std::string folder =
      finding.folder.empty() ? "findings/" + finding.id : finding.folder;
  return llvm::json::fixUTF8(
      replaced(replaced(line, " %s", " " + folder + "/case.mlir"), "%%", "%"));
}

static json::Value describeFinding(Finding &finding, bool isFirst) {
  std::string diagnostics;
  llvm::raw_string_ostream os(diagnostics);
  printDiagnostics(os, finding.outcome,
                   Case{"case.mlir", finding.files["case.mlir"]});
  return json::Object{
      {"id", finding.id},
      {"first", isFirst},
      {"cause", finding.cause},
      {"verdict", finding.outcome.getVerdict()},
      {"hits", countHits(finding.hits)},
      {"command", textOrFalse(getCommand(finding))},
      {"step", std::to_string(finding.step)},
      {"step_name", finding.stepName},
      {"compiler",
       finding.target + " " + describeVersion(finding.targetVersion)},
      {"flaky", finding.isFlaky},
      {"stock", finding.stockStatus},
      {"stock_detail", textOrFalse(finding.stockDetail)},
      {"diagnostics", jsonText(diagnostics)},
      {"case", jsonText(finding.files["case.mlir"])},
      {"title", jsonText(finding.title)},
      {"diff", drawDiff(diffFinding(finding))},
      {"before", textOrFalse(finding.files["before.mlir"])},
      {"after", textOrFalse(finding.files["after.mlir"])},
      {"tensor", finding.outcome.as<Miscompiled>().output
                     ? drawTensor(*finding.outcome.as<Miscompiled>().output)
                     : false}};
}

/// A line in a 600 by 120 box that rises at each of `times`.
static std::string drawSteps(std::vector<double> times, double seconds,
                             size_t most) {
  llvm::sort(times);
  auto height = [&](size_t count) {
    return 120 - 120.0 * double(count) / double(most);
  };
  std::string points = "0,120";
  for (auto [i, time] : llvm::enumerate(times))
    points +=
        strfmt(" {0:f1},{1:f1} {0:f1},{2:f1}",
               600 * std::min(time / seconds, 1.0), height(i), height(i + 1));
  return points + strfmt(" 600,{0:f1}", height(times.size()));
}

static json::Array describeShares(const std::map<std::string, Counts> &shares) {
  json::Array rows;
  for (const auto &[name, share] : shares) {
    rows.push_back(json::Object{
        {"name", name},
        {"cases", std::to_string(share.cases)},
        {"transformed", percent(share.getTransformed(), share.cases)},
        {"failing", percent(share.count(ExitFailure), share.cases)}});
  }
  return rows;
}

/// One row per feature, shaded by how often it met each of the others.
static json::Array drawPairs(RunCounts &counts) {
  json::Array rows;
  for (const auto &[name, share] : counts.features) {
    json::Array cells;
    for (const auto &[other, unused] : counts.features) {
      int64_t count =
          name == other
              ? share.cases
              : counts
                    .featurePairs[std::min(name, other)][std::max(name, other)];
      cells.push_back(json::Object{
          {"other", other},
          {"count", std::to_string(count)},
          {"shade",
           std::to_string(count > 0 ? 1 + std::min(int(std::log10(count)), 3)
                                    : 0)}});
    }
    rows.push_back(json::Object{{"name", name}, {"cells", std::move(cells)}});
  }
  return rows;
}

static json::Array listCounts(const std::map<std::string, int64_t> &counts) {
  json::Array items;
  for (const auto &[name, count] : counts)
    if (count)
      items.push_back(
          json::Object{{"name", name}, {"count", std::to_string(count)}});
  return items;
}

static json::Array drawTimelines(ArrayRef<TracedPass> passes) {
  llvm::MapVector<StringRef, json::Array> byFunction;
  for (const TracedPass &own : passes)
    byFunction[own.function].push_back(
        json::Object{{"pass", own.pass},
                     {"state", own.state},
                     {"message", textOrFalse(own.message)}});
  json::Array functions;
  for (auto &[name, own] : byFunction)
    functions.push_back(
        json::Object{{"name", name.str()}, {"passes", std::move(own)}});
  return functions;
}

static json::Object describeCoverage(const CoverageRecord &record) {
  json::Array files;
  for (const auto &[name, file] : record.files)
    if (file.unreached)
      files.push_back(
          json::Object{{"name", name},
                       {"share", percent(file.countReached(), file.numBlocks)},
                       {"unreached", *file.unreached}});
  int64_t total = std::max<int64_t>(record.countReached(), 1);
  int64_t end = record.timeline.empty() ? 0 : record.timeline.rbegin()->first;
  std::string line = "0,120";
  for (auto [seconds, count] : record.timeline)
    line += strfmt(" {0:f1},{1:f1}",
                   600.0 * double(seconds) / double(std::max<int64_t>(end, 1)),
                   120 - 120.0 * double(count) / double(total));
  return json::Object{{"library", record.library},
                      {"reached", std::to_string(record.countReached())},
                      {"end", std::to_string(end)},
                      {"line", line},
                      {"files", std::move(files)}};
}

Expected<std::string> forall::renderReport(StringRef folder) {
  Summary summary;
  std::vector<Finding> findings;
  Error error = Summary::load(folder + "/summary.json").moveInto(summary);
  if (error ||
      (error = loadFindingsOfAllRuns(folder, summary).moveInto(findings)))
    return error;
  PageExtras extras;
  if ((error = CoverageRecord::load(folder).moveInto(extras.coverage)) ||
      (error = loadTracedPasses(folder).moveInto(extras.passes)))
    return error;
  return renderReport(std::move(summary), std::move(findings), extras);
}

std::string forall::renderReport(Summary summary, std::vector<Finding> findings,
                                 const PageExtras &extras) {
  llvm::sort(findings, ranksHigher);
  const RunCounts &counts = summary.counts;
  auto hits =
      llvm::to_vector_of<KnownHit, 0>(llvm::make_second_range(summary.known));
  std::map<std::string, int64_t> verdicts;
  for (auto [verdict, count] : counts.total.verdicts)
    verdicts[getName(verdict)] = count;
  json::Array found, known, stale;
  std::vector<double> newTimes, knownTimes;
  for (Finding &finding : findings) {
    found.push_back(describeFinding(finding, found.empty()));
    newTimes.push_back(finding.foundAfterSeconds);
  }
  llvm::sort(hits, [](const KnownHit &a, const KnownHit &b) {
    return std::tie(b.hits, a.id) < std::tie(a.hits, b.id);
  });
  for (const KnownHit &hit : hits) {
    // A link of any other kind could run a script.
    bool isLink = StringRef(hit.upstream).starts_with("https://");
    known.push_back(
        json::Object{{"id", hit.id},
                     {"title", hit.title},
                     {"hits", countHits(hit.hits)},
                     {"link", textOrFalse(isLink ? hit.upstream : "")},
                     {"reproducer", hit.reproducer}});
    knownTimes.push_back(hit.foundAfterSeconds);
  }
  for (const auto &[id, reason] : summary.stale)
    stale.push_back(json::Object{{"id", id}, {"reason", reason}});
  size_t most = std::max({newTimes.size(), knownTimes.size(), size_t(1)});
  double seconds = std::max(summary.seconds, 1e-3);

  json::Value values = json::Object{
      {"compiler",
       summary.target + " " + describeVersion(summary.targetVersion)},
      {"seed", summary.seed},
      {"cases", std::to_string(counts.total.cases)},
      {"seconds", strfmt("{0:f0}", seconds)},
      {"transformed",
       percent(counts.total.getTransformed(), counts.total.cases)},
      {"exit_code", std::to_string(summary.tally.code)},
      {"not_judged", wire::encode(summary.tally.notJudged)},
      {"verdicts", listCounts(verdicts)},
      {"executed", listCounts(counts.executed)},
      {"has_device", !summary.device.empty()},
      {"device", jsonText(summary.device)},
      {"num_new", std::to_string(found.size())},
      {"num_known", std::to_string(known.size())},
      {"findings", std::move(found)},
      {"known", std::move(known)},
      {"stale", std::move(stale)},
      {"most", std::to_string(most)},
      {"new_line", drawSteps(newTimes, seconds, most)},
      {"known_line", drawSteps(knownTimes, seconds, most)},
      {"families", describeShares(counts.families)},
      {"features", describeShares(counts.features)},
      {"pairs", drawPairs(summary.counts)},
      {"coverage", extras.coverage
                       ? json::Value(describeCoverage(*extras.coverage))
                       : false},
      {"proved", counts.total.describeProved()},
      {"is_trace", !extras.passes.empty()},
      {"functions", drawTimelines(extras.passes)}};
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver saver(allocator);
  llvm::mustache::MustacheContext context(allocator, saver);
  std::string page;
  llvm::raw_string_ostream os(page);
  llvm::mustache::Template(kPageTemplate, context).render(values, os);
  return page;
}
