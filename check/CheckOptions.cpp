#include "check/CheckOptions.h"

#include "llvm/ADT/StringSwitch.h"

using namespace forall;

Expected<Executors> Executors::parse(StringRef list) {
  Executors chosen{.interp = false, .sim = false, .isAuto = false};
  for (StringRef item : llvm::split(list, ',')) {
    bool *flag = llvm::StringSwitch<bool *>(item.trim())
                     .Case("auto", &chosen.isAuto)
                     .Case("interp", &chosen.interp)
                     .Case("sim", &chosen.sim)
                     .Case("host", &chosen.host)
                     .Case("cuda", &chosen.cuda)
                     .Default(nullptr);
    if (!flag)
      return makeError("--exec takes auto, interp, sim, host or cuda, not '" +
                       item.trim() + "'");
    *flag = true;
  }
  chosen.interp |= chosen.isAuto;
  chosen.sim |= chosen.isAuto;
  return chosen;
}

SmallVector<StringRef> Executors::getDevices() const {
  SmallVector<StringRef> names;
  if (host)
    names.push_back("host");
  if (cuda)
    names.push_back("cuda");
  return names;
}

SmallVector<StringRef> Executors::getLowered() const {
  SmallVector<StringRef> names = getDevices();
  if (sim)
    names.insert(names.begin(), "sim");
  return names;
}
