// What the source says about functions: SYCL_EXTERNAL, and kernel attributes.
#pragma once

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Module.h>

#include <map>

namespace spoke::plugin {

struct KernelAttribute {
  llvm::StringRef name;
  std::vector<llvm::Value*> arguments;
};

/// Of the functions that the module defines or declares.
struct Annotations {
  explicit Annotations(llvm::Module& host);

  /// Starts the copy with a call of the builtin "attribute.NAME" for each, which inlining takes to the kernel.
  void mark_attributes(llvm::Function& copy, const llvm::Function& original) const;

  llvm::SetVector<llvm::Function*> externals;
  std::multimap<const llvm::Function*, KernelAttribute> attributes;
};

} // namespace spoke::plugin
