// Where cases come from.

#ifndef FORALL_SOURCES_CASESOURCE_H
#define FORALL_SOURCES_CASESOURCE_H

#include "generators/Families.h"
#include "sources/CaseFiles.h"
#include "targets/Target.h"

namespace forall {

constexpr llvm::StringLiteral kMutantFamily = "mutants";

struct SourcedCase {
  Case input;
  /// Set if it was generated. Such a case is valid and quick by construction,
  /// and shrinks through its choices.
  std::optional<Generated> origin;
  /// Set if it stands for a file that could not be read: why not.
  std::string problem;

  /// Set if it was derived from another case: the name that it is counted
  /// under, and what was edited. Such a case may be undefined, and has no text
  /// if it does not verify.
  std::string family;
  std::vector<std::string> features;

  bool isDerived() const { return !family.empty(); }
  /// The name that it is counted under.
  std::string getFamily() const {
    return origin        ? origin->family->name.str()
           : isDerived() ? family
                         : "corpus";
  }
};

/// A numbered list of cases. A number gives the same case in every process, so
/// a job is handed only numbers.
class CaseSource {
public:
  virtual ~CaseSource() = default;
  virtual uint64_t size() const = 0;
  virtual SourcedCase get(uint64_t number) const = 0;

  std::vector<SourcedCase> getAll(ArrayRef<uint64_t> numbers) const;
};

/// The inputs of `cases`.
std::vector<Case> getInputs(ArrayRef<SourcedCase> cases);

/// The first `count` cases that `families` decides.
class FamilySource : public CaseSource {
public:
  FamilySource(const Source &families, uint64_t count)
      : families(families), count(count) {}
  uint64_t size() const override { return count; }
  SourcedCase get(uint64_t number) const override;

private:
  const Source &families;
  uint64_t count;
};

struct FileOptions {
  ReadLimits limits;
  /// The steps for every file. Without it, a file gets those of its RUN lines.
  std::string pipeline;
  /// The compiler that RUN lines are read for. If null, they are ignored.
  const Target *target = nullptr;
  /// Whether it keeps from saying which passes a RUN line gives.
  bool isQuiet = false;
};

/// Each section of each of `files`, once for each RUN line. The cases of one
/// section follow each other.
class FileSource : public CaseSource {
public:
  FileSource() = default;
  FileSource(ArrayRef<std::string> files, const FileOptions &options);
  uint64_t size() const override { return cases.size(); }
  SourcedCase get(uint64_t number) const override { return cases[number]; }

  /// The problem of the first file that could not be read.
  Error checkAllWereRead() const;
  /// Drops the files that could not be read, and gives their problems.
  std::vector<std::string> takeUnreadable();

private:
  std::vector<SourcedCase> cases;
};

} // namespace forall

#endif // FORALL_SOURCES_CASESOURCE_H
