// Nothing here runs before main, or depends on a registry: a launch holds the address of its record.
#include "frontend/plugin/embed_image.hpp"

#include <llvm/IR/Constants.h>

using namespace llvm;

namespace spoke::plugin {
namespace {

StructType* record_type(LLVMContext& context) {
  Type* pointer = PointerType::get(context, 0);
  return StructType::get(pointer, Type::getInt64Ty(context), pointer, pointer);
}

// Linkers show the suffix as "f(int) [clone .sycl_external]".
GlobalVariable* external_record(Module& host, StringRef function) {
  return host.getOrInsertGlobal((function + ".sycl_external").str(), record_type(host.getContext()));
}

GlobalVariable* private_global(Module& host, Constant* contents, bool is_constant, StringRef name) {
  auto* variable =
      new GlobalVariable(host, contents->getType(), is_constant, GlobalValue::PrivateLinkage, contents, name);
  variable->setAlignment(Align(8));
  return variable;
}

Constant* record_for(Module& host, const spirv::Image& image) {
  LLVMContext& context = host.getContext();
  PointerType* pointer = PointerType::get(context, 0);
  const std::vector<unsigned char> bytes = spirv::encode_image(image);
  GlobalVariable* stored = private_global(host, ConstantDataArray::get(context, bytes), true, "spoke.image");
  stored->setSection(spirv::image_section);

  std::vector<Constant*> imports;
  imports.reserve(image.manifest.imports.size());
  for (const std::string& name : image.manifest.imports) imports.push_back(external_record(host, name));
  Constant* list = ConstantPointerNull::get(pointer);
  if (!imports.empty())
    list = private_global(host, ConstantArray::get(ArrayType::get(pointer, imports.size()), imports), true,
                          "spoke.imports");

  return ConstantStruct::get(record_type(context), stored, ConstantInt::get(Type::getInt64Ty(context), bytes.size()),
                             list, ConstantPointerNull::get(pointer));
}

} // namespace

Constant* embed_kernel(Module& host, const spirv::Image& image) {
  return private_global(host, record_for(host, image), false, "spoke.kernel");
}

void embed_external(Function& function, const spirv::Image& image) {
  Module& host = *function.getParent();
  GlobalVariable* record = external_record(host, function.getName());
  record->setInitializer(record_for(host, image));
  record->setAlignment(Align(8));
  record->setVisibility(function.getVisibility());
  if (function.isWeakForLinker()) record->setLinkage(GlobalValue::WeakAnyLinkage);
}

} // namespace spoke::plugin
