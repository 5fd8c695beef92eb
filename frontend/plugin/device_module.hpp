// A module of the functions and constants that kernels reach, copied from the host's on demand.
#pragma once

#include "frontend/plugin/annotations.hpp"
#include "frontend/plugin/source.hpp"

#include <llvm/IR/DIBuilder.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

namespace spoke::plugin {

class DeviceModule final : llvm::ValueMaterializer {
public:
  DeviceModule(llvm::Module& host, Source& source, const Annotations& annotations);

  llvm::Module& module() { return module_; }

  /// The device's copy of a host function, with all that it reaches.
  llvm::Function& bring(llvm::Function& function);

private:
  llvm::Value* materialize(llvm::Value* value) override;
  llvm::GlobalValue* declare(llvm::GlobalValue& original);
  void require(llvm::Constant& constant);
  llvm::Function* find_in_library(llvm::StringRef name);
  void define_variable(llvm::GlobalVariable& copy, llvm::GlobalVariable& original);
  void define_function(llvm::Function& copy, llvm::Function& original);
  void copy_body(llvm::Function& copy, const llvm::Function& original);
  void copy_lines(llvm::Function& copy, const llvm::Function& original);

  Source& source_;
  const Annotations& annotations_;
  std::unique_ptr<llvm::Module> library_;
  llvm::Module module_;
  llvm::DIBuilder lines_{module_};
  llvm::DenseMap<llvm::GlobalValue*, llvm::GlobalValue*> copies_;
  /// By copy, the originals of those that have been declared and not yet defined.
  llvm::DenseMap<llvm::GlobalValue*, llvm::GlobalValue*> undefined_;
  std::vector<std::pair<llvm::GlobalValue*, llvm::GlobalValue*>> pending_;
};

} // namespace spoke::plugin
