#include "campaign/Patch.h"

#include "core/Files.h"
#include "targets/external/Exchange.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace forall;

namespace {
struct Repository {
  /// What git prints. `git grep` exits 1 if it finds nothing.
  Expected<std::string> run(std::vector<std::string> arguments) const {
    bool isSearch = arguments.front() == "grep";
    arguments.insert(arguments.begin(), {"-C", root});
    Transcript run = git.runOnce(std::move(arguments), "");
    if (run.code != 0 && !(isSearch && run.code == 1))
      return makeError("--changed: " +
                       (run.log.empty()
                            ? "git ended with " + run.end
                            : StringRef(run.log).split('\n').first.str()));
    return run.output;
  }
  /// Adds the files that a command with `-z` names to `names`.
  Error list(std::vector<std::string> arguments,
             std::vector<std::string> &names) const {
    Expected<std::string> output = run(std::move(arguments));
    if (!output)
      return output.takeError();
    for (StringRef name : llvm::split(*output, '\0'))
      if (!name.empty())
        names.push_back(name.str());
    return Error::success();
  }

  /// Empty if it cannot be read.
  std::string read(StringRef name) const {
    return llvm::expectedToOptional(readFile(root + "/" + name)).value_or("");
  }

  Tool git{.timeout = 120, .hasStarted = true};
  std::string root = ".";
};

/// A pass as TableGen declares it.
struct Declaration {
  std::string pass, file;
  /// The lines from its `def` to the next.
  std::string text;
};
} // namespace

/// The first group of each match of `pattern` in `text`.
static std::vector<std::string> findAll(StringRef pattern, StringRef text) {
  llvm::Regex regex(pattern);
  std::vector<std::string> found;
  for (SmallVector<StringRef> groups; regex.match(text, &groups);) {
    found.push_back(groups[1].str());
    text = text.substr(groups[0].end() - text.begin());
  }
  return found;
}

/// The passes in the TableGen of `file`, by their record's name in capitals.
static void addDeclarations(StringRef text, StringRef file,
                            std::multimap<std::string, Declaration> &all) {
  std::string whole = "\n" + text.str();
  for (StringRef record : llvm::drop_begin(llvm::split(whole, "\ndef"))) {
    std::vector<std::string> names = findAll(
        "Pass[A-Za-z]*<[[:space:]]*\"([-a-z0-9_]+)\"", record.split('{').first);
    if (!names.empty())
      all.insert(
          {record.ltrim()
               .take_while([](char c) { return llvm::isAlnum(c) || c == '_'; })
               .upper(),
           {names.front(), file.str(),
            record.split("\n}").first.rtrim().str()}});
  }
}

/// How many folders two paths have in common at their start.
static ptrdiff_t countSharedFolders(StringRef lhs, StringRef rhs) {
  return std::count(lhs.begin(), std::ranges::mismatch(lhs, rhs).in1, '/');
}

static void sortByNearness(std::vector<std::string> &files, StringRef to) {
  std::ranges::sort(files, {}, [&](const std::string &name) {
    return std::pair(-countSharedFolders(name, to), name);
  });
}

/// The passes that the C++ `text` of `file` defines.
static std::set<std::string>
findDefinedPasses(StringRef text, StringRef file,
                  const std::multimap<std::string, Declaration> &declared) {
  std::set<std::string> passes;
  // Two folders may each have a record of one name.
  for (const std::string &record :
       findAll("define +GEN_PASS_DEF_([A-Z0-9_]+)", text))
    if (auto [first, last] = declared.equal_range(record); first != last)
      passes.insert(
          std::ranges::max_element(first, last, {}, [&](const auto &own) {
            return countSharedFolders(own.second.file, file);
          })->second.pass);
  for (const std::string &name :
       findAll("getArgument\\(\\)[a-z[:space:]]*\\{[[:space:]]*return[[:space:]"
               "]+\"([-a-z0-9_]+)\"",
               text))
    passes.insert(name);
  return passes;
}

/// Adds the tests whose RUN lines name `pass`. Of very many, it takes those
/// that lie nearest to its `source`.
static Error addTestsOf(const Repository &repository, StringRef pass,
                        StringRef source, std::vector<std::string> &tests) {
  constexpr size_t kMostTests = 24;
  std::vector<std::string> names;
  if (Error error = repository.list(
          {"grep", "-l", "-z", "-E",
           strfmt("RUN:.*[^-a-z0-9]-*{0}([^-a-z0-9]|$)", pass), "--", "*.mlir"},
          names))
    return error;
  sortByNearness(names, source);
  llvm::append_range(tests, ArrayRef(names).take_front(kMostTests));
  return Error::success();
}

/// Adds the tests of the passes whose sources include the header of `file`,
/// which defines no pass itself. It takes the passes that lie nearest.
static Error
addTestsOfUsers(const Repository &repository, StringRef file,
                const std::multimap<std::string, Declaration> &declared,
                std::vector<std::string> &tests) {
  constexpr size_t kMostPasses = 8;
  std::vector<std::string> users;
  std::string header = llvm::sys::path::stem(file).str() + ".h\"";
  if (Error error =
          repository.list({"grep", "-l", "-z", "-F", "-e", "/" + header, "-e",
                           "\"" + header, "--", "*.cpp", "*.cc"},
                          users))
    return error;
  sortByNearness(users, file);
  size_t numPasses = 0;
  for (const std::string &user : users)
    for (const std::string &pass :
         numPasses < kMostPasses
             ? findDefinedPasses(repository.read(user), user, declared)
             : std::set<std::string>()) {
      ++numPasses;
      if (Error error = addTestsOf(repository, pass, user, tests))
        return error;
    }
  return Error::success();
}

static bool isSource(StringRef file) {
  return llvm::is_contained(
      {".c", ".cc", ".cpp", ".cxx", ".h", ".hpp", ".inc", ".td"},
      llvm::sys::path::extension(file));
}

Expected<Patch> Patch::read(StringRef revision) {
  if (revision.trim().empty())
    return makeError("--changed needs a git revision, and got an empty one");
  Repository repository;
  if (Error error = findProgram("git").moveInto(repository.git.path))
    return makeError("--changed needs git: " + toString(std::move(error)));
  std::string top;
  if (Error error =
          repository.run({"rev-parse", "--show-toplevel"}).moveInto(top))
    return error;
  repository.root = StringRef(top).rtrim('\n');
  auto getPath = [&](StringRef name) {
    return repository.root + "/" + name.str();
  };

  std::vector<std::string> changed, tableGen;
  Error error = repository.list({"diff", "--name-only", "-z", "--diff-filter=d",
                                 "--end-of-options", revision.str(), "--"},
                                changed);
  if (error ||
      (error = repository.list({"ls-files", "--others", "--exclude-standard",
                                "-z", "--", "*test*/*.mlir"},
                               changed)) ||
      (error = repository.list(
           {"grep", "-l", "-z", "-E", "Pass[A-Za-z]*<", "--", "*.td"},
           tableGen)))
    return error;
  std::multimap<std::string, Declaration> declared;
  for (const std::string &file : tableGen)
    addDeclarations(repository.read(file), file, declared);

  Patch patch;
  std::vector<std::string> tests;
  for (const std::string &file : changed) {
    if (file.ends_with(".mlir"))
      patch.changedTests.push_back(getPath(file));
    if (!isSource(file))
      continue;
    std::string text = repository.read(file);
    if (StringRef stem = file; stem.consume_back(".h"))
      text += repository.read(stem.str() + ".cpp");
    std::set<std::string> passes = findDefinedPasses(text, file, declared);
    if (file.ends_with(".td")) {
      std::string old = llvm::expectedToOptional(
                            repository.run({"show", "--end-of-options",
                                            revision.str() + ":" + file}))
                            .value_or("");
      for (const Declaration &own : llvm::make_second_range(declared))
        if (own.file == file && !StringRef(old).contains(own.text))
          passes.insert(own.pass);
    }
    if (passes.empty()) {
      patch.otherSources.push_back(file);
      if (!file.ends_with(".td") &&
          (error = addTestsOfUsers(repository, file, declared, tests)))
        return error;
    }
    for (const std::string &pass : passes)
      if (patch.passes.insert(pass).second &&
          (error = addTestsOf(repository, pass, file, tests)))
        return error;
  }
  for (const std::string &test : tests)
    if (!llvm::is_contained(patch.changedTests, getPath(test)) &&
        !llvm::is_contained(patch.testsOfPasses, getPath(test)))
      patch.testsOfPasses.push_back(getPath(test));
  return patch;
}
