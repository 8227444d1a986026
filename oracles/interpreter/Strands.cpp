#include "oracles/interpreter/Strands.h"

using namespace forall;

StrandId Strands::addStrand(Strand strand) {
  strand.depth = strands[strand.parent].depth + 1;
  if (numStrands == strands.size())
    strands.emplace_back();
  strands[numStrands] = strand;
  return numStrands++;
}

std::string Strands::describe(StrandId strand) const {
  SmallVector<std::string> names;
  for (; strand; strand = strands[strand].parent)
    if (strands[strand].index >= 0)
      names.push_back(strfmt("{0} {1}", getName(strands[strand].level),
                             strands[strand].index));
  return joined(names, " of ");
}

PoisonId Strands::addUndefined(mlir::Operation *op, llvm::StringLiteral what,
                               FaultKind kind) {
  auto [entry, isNew] = undefinedIds.try_emplace(
      {op, what.data()}, undefined.size() + kAbstract + 1);
  if (isNew)
    undefined.push_back({op, what, kind});
  return entry->second;
}

PoisonId Strands::addRace(Conflict conflict) {
  // Past this many, a race is explained by the last one that was kept.
  constexpr size_t kMaxRaces = 1 << 20;
  if (races.size() < kMaxRaces)
    races.push_back(std::move(conflict));
  return kRaceBit | (races.size() - 1);
}

static bool awaitsDistribution(mlir::Operation *op) {
  auto marker =
      op ? op->getAttrOfType<mlir::StringAttr>("__internal_linalg_transform__")
         : nullptr;
  return marker && marker == "copy_to_workgroup_memory";
}

bool Strands::mayBeResolved(PoisonId poison) const {
  return isRace(poison) &&
         awaitsDistribution(races[poison & ~kRaceBit].access.op) &&
         awaitsDistribution(races[poison & ~kRaceBit].otherWrite.op);
}

Outcome Strands::explain(PoisonId poison) const {
  if (mayBeResolved(poison))
    return Outcome::make(
        NotJudged{Reason::MayDiffer, "a copy that is yet to be distributed"},
        "the program may have a race, depending on how a later pass "
        "distributes "
        "its copies");
  if (!isRace(poison)) {
    auto [op, what, kind] = undefined[poison - kAbstract - 1];
    StringRef name = op->getName().getStringRef();
    return Outcome::of(
        Miscompiled{kind, name.str()},
        makeRemark(op->getLoc(), "use of " + what + " from '" + name + "'"));
  }
  const Conflict &race = races[poison & ~kRaceBit];
  Outcome outcome = Outcome::of(
      Miscompiled{FaultKind::Race,
                  race.access.op->getName().getStringRef().str()},
      makeRemark(
          race.access.op->getLoc(),
          "race on " + race.buffer + ", element [" + joined(race.element) +
              "]" +
              (race.otherWrite.op
                   ? ""
                   : ": several iterations of a parallel iterator update it")));
  if (race.otherWrite.op)
    outcome.notes = {
        {strfmt("{0} here by {1}", race.isWrite ? "written" : "read",
                describe(race.access.strand))},
        makeRemark(race.otherWrite.op->getLoc(),
                   "written here by " + describe(race.otherWrite.strand) +
                       ", with no barrier in between")};
  return outcome;
}

void Strands::rewind() {
  numStrands = 1;
  numEpochs = 0;
  undefined.clear();
  undefinedIds.clear();
  races.clear();
}
