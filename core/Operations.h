// Reading an op by names alone, whether its dialect is registered or not.

#ifndef FORALL_CORE_OPERATIONS_H
#define FORALL_CORE_OPERATIONS_H

#include "core/Support.h"

#include "mlir/IR/Operation.h"

namespace forall {

inline bool isNamed(mlir::Operation *op, StringRef name) {
  return op->getName().getStringRef() == name;
}

/// The ops called `name` in `root`, in the order of the text.
inline SmallVector<mlir::Operation *> listNamed(mlir::Operation *root,
                                                StringRef name) {
  SmallVector<mlir::Operation *> ops;
  root->walk([&](mlir::Operation *op) {
    if (isNamed(op, name))
      ops.push_back(op);
  });
  return ops;
}

inline mlir::DictionaryAttr getProperties(mlir::Operation *op) {
  auto properties = llvm::dyn_cast_if_present<mlir::DictionaryAttr>(
      op->getPropertiesStorageSize() ? op->getPropertiesAsAttribute()
                                     : mlir::Attribute());
  return properties ? properties : mlir::DictionaryAttr::get(op->getContext());
}

/// The property or attribute `name` of `op`, or null.
inline mlir::Attribute findProperty(mlir::Operation *op, StringRef name) {
  mlir::Attribute property = getProperties(op).get(name);
  return property ? property : op->getDiscardableAttr(name);
}

} // namespace forall

#endif // FORALL_CORE_OPERATIONS_H
