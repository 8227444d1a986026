// Reading the lists that users edit by hand.

#ifndef FORALL_STORE_YAMLFILES_H
#define FORALL_STORE_YAMLFILES_H

#include "core/Support.h"

#include "llvm/Support/YAMLTraits.h"

namespace forall {

/// Has `read` take the one document of `text`, and give its format. `what`
/// names such a file in messages, as in "a list of known issues".
Error readYaml(StringRef text, StringRef path, StringRef what,
               function_ref<int(llvm::yaml::Input &)> read);

/// Reads the key `format`, and fails if it is above `newest`.
bool mapFormat(llvm::yaml::IO &io, int &format, int newest);

} // namespace forall

#endif // FORALL_STORE_YAMLFILES_H
