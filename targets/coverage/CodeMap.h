// The source files, functions and basic blocks of a compiler's machine code.

#ifndef FORALL_TARGETS_COVERAGE_CODEMAP_H
#define FORALL_TARGETS_COVERAGE_CODEMAP_H

#include "core/Support.h"
#include "targets/coverage/Breakpoints.h"

#include "llvm/Object/ObjectFile.h"

namespace forall {

struct MachineFunction {
  uint64_t address = 0;
  ArrayRef<uint8_t> code;
  /// Mangled. Empty for a local function of a stripped library.
  StringRef name;
  /// Its place among the files, and that of its blocks among all.
  unsigned file = 0, firstBlock = 0, numBlocks = 0;
};

struct SourceFile {
  std::string name;
  /// Its member of a static archive, if that is how it was found.
  std::optional<llvm::MemoryBufferRef> object;
};

class CodeMap {
public:
  /// Reads the functions of an x86-64 library or program. If it is stripped,
  /// the static archives beside it tell which file each is from.
  static Expected<CodeMap> read(StringRef path);

  /// The files that define the pass with the flag `name`.
  SmallVector<unsigned> findPass(StringRef name) const;
  /// Disassembles the files about tensors, loops and buffers, and `more`.
  Expected<std::vector<breakpoints::Block>> findBlocks(ArrayRef<unsigned> more);
  /// Gives the local functions of `file` the names that they have in its
  /// archive.
  void nameFunctions(unsigned file);

  /// By address.
  std::vector<MachineFunction> functions;
  std::vector<SourceFile> files;

private:
  ArrayRef<uint8_t> getBytes(uint64_t address) const;
  void readSymbols();
  Error readStripped(StringRef folder);
  /// A function of no known file belongs to the one before it.
  void fillGaps();

  llvm::object::OwningBinary<llvm::object::ObjectFile> binary;
  std::vector<std::unique_ptr<llvm::MemoryBuffer>> archives;
};

} // namespace forall

#endif // FORALL_TARGETS_COVERAGE_CODEMAP_H
