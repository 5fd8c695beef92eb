// Nothing here runs before main: a launch holds the address of its record.
#include "frontend/plugin/embed_image.hpp"

#include <spoke/detail/device_code.hpp>

#include <llvm/IR/Constants.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

using namespace llvm;

namespace spoke::plugin {
namespace {

StructType* record_type(LLVMContext& context) {
  Type* pointer = PointerType::get(context, 0);
  return StructType::get(pointer, Type::getInt64Ty(context), pointer, pointer, pointer, pointer);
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

Constant* list_of(Module& host, ArrayRef<Constant*> addresses, StringRef name) {
  PointerType* pointer = PointerType::get(host.getContext(), 0);
  if (addresses.empty()) return ConstantPointerNull::get(pointer);
  return private_global(host, ConstantArray::get(ArrayType::get(pointer, addresses.size()), addresses), true, name);
}

Constant* specialization_id(Module& host, const std::string& symbol) {
  GlobalVariable* id = host.getNamedGlobal(symbol);
  // Its address is its identity, so it must not be merged with another of the same value.
  id->setUnnamedAddr(GlobalValue::UnnamedAddr::None);
  return id;
}

Constant* record_for(Module& host, const spirv::Image& image, Constant* name) {
  LLVMContext& context = host.getContext();
  const std::vector<unsigned char> bytes = spirv::encode_image(image);
  GlobalVariable* stored = private_global(host, ConstantDataArray::get(context, bytes), true, "spoke.image");
  stored->setSection(spirv::image_section);

  SmallVector<Constant*, 4> imports, ids;
  for (const std::string& callee : image.manifest.imports) imports.push_back(external_record(host, callee));
  for (const spirv::Specialization& constant : image.manifest.specializations)
    ids.push_back(specialization_id(host, constant.symbol));
  Constant* null = ConstantPointerNull::get(PointerType::get(context, 0));
  return ConstantStruct::get(record_type(context), stored, ConstantInt::get(Type::getInt64Ty(context), bytes.size()),
                             list_of(host, imports, "spoke.imports"), null, name ? name : null,
                             list_of(host, ids, "spoke.specializations"));
}

} // namespace

Constant* embed_kernel(Module& host, const spirv::Image& image, Constant* name) {
  return private_global(host, record_for(host, image, name), false, "spoke.kernel");
}

void embed_kernel_list(Module& host, ArrayRef<Constant*> records) {
  LLVMContext& context = host.getContext();
  IntegerType *word = Type::getInt32Ty(context), *address = Type::getInt64Ty(context);
  const detail::kernel_list_note model;
  Constant* owner = ConstantDataArray::get(context, model.owner);
  auto* type = StructType::get(word, word, word, owner->getType(), word, word);
  auto* note = new GlobalVariable(host, type, true, GlobalValue::PrivateLinkage, nullptr, "spoke.note");
  // A note is read-only, so it holds a distance and not an address.
  Constant* distance = ConstantExpr::getSub(ConstantExpr::getPtrToInt(list_of(host, records, "spoke.kernels"), address),
                                            ConstantExpr::getPtrToInt(note, address));
  note->setInitializer(
      ConstantStruct::get(type, ConstantInt::get(word, model.owner_size), ConstantInt::get(word, model.contents_size),
                          ConstantInt::get(word, model.version), owner, ConstantExpr::getTrunc(distance, word),
                          ConstantInt::get(word, records.size())));
  note->setSection(".note.spoke");
  note->setAlignment(Align(4));
  // AddressSanitizer would pad it.
  GlobalValue::SanitizerMetadata unchecked;
  unchecked.NoAddress = true;
  note->setSanitizerMetadata(unchecked);
  appendToCompilerUsed(host, note);
}

void embed_external(Function& function, const spirv::Image& image) {
  Module& host = *function.getParent();
  GlobalVariable* record = external_record(host, function.getName());
  record->setInitializer(record_for(host, image, nullptr));
  record->setAlignment(Align(8));
  record->setVisibility(function.getVisibility());
  if (function.isWeakForLinker()) record->setLinkage(GlobalValue::WeakAnyLinkage);
}

} // namespace spoke::plugin
