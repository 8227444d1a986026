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

SmallVector<Executor> Executors::getDevices() const {
  SmallVector<Executor> chosen;
  if (host)
    chosen.push_back(Executor::Host);
  if (cuda)
    chosen.push_back(Executor::Cuda);
  return chosen;
}

SmallVector<Executor> Executors::getLowered() const {
  SmallVector<Executor> chosen = getDevices();
  if (sim)
    chosen.insert(chosen.begin(), Executor::Sim);
  return chosen;
}
