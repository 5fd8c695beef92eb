// Looks at each kernel's closure in the AST: only there is it known which bytes are pointers, and whose they are.
#include "frontend/plugin/clang_source.hpp"

#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/RecordLayout.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Sema/Lookup.h>
#include <clang/Sema/Sema.h>
#include <llvm/Support/Path.h>

#include <set>

using namespace clang;

namespace spoke::plugin {
namespace {

constexpr std::int64_t largest_closure = std::int64_t{16} << 20;

template <class Kind> Kind* look_up(Sema& sema, std::initializer_list<StringRef> path) {
  DeclContext* scope = sema.Context.getTranslationUnitDecl();
  NamedDecl* found = nullptr;
  for (const StringRef name : path) {
    if (!scope) return nullptr;
    LookupResult result(sema, &sema.Context.Idents.get(name), {}, Sema::LookupOrdinaryName);
    sema.LookupQualifiedName(result, scope);
    found = result.empty() ? nullptr : *result.begin();
    scope = dyn_cast_or_null<DeclContext>(found);
  }
  return dyn_cast_or_null<Kind>(found);
}

bool is_declared_device_copyable(Sema& sema, QualType type, SourceLocation where) {
  auto* trait = look_up<ClassTemplateDecl>(sema, {"sycl", "is_device_copyable"});
  if (!trait) return false;
  TemplateArgumentListInfo arguments(where, where);
  arguments.addArgument(sema.getTrivialTemplateArgumentLoc(TemplateArgument(type.getUnqualifiedType()), {}, where));
  const QualType answer =
      sema.CheckTemplateIdType(ElaboratedTypeKeyword::None, TemplateName(trait), where, arguments, nullptr, false);
  if (answer.isNull() || !sema.isCompleteType(where, answer)) return false;
  LookupResult member(sema, &sema.Context.Idents.get("value"), where, Sema::LookupOrdinaryName);
  sema.LookupQualifiedName(member, answer->getAsCXXRecordDecl());
  auto* value = member.getAsSingle<VarDecl>();
  if (!value) return false;
  if (!value->getAnyInitializer()) sema.InstantiateVariableDefinition(where, value);
  const Expr* initialiser = value->getAnyInitializer();
  bool result = false;
  return initialiser && initialiser->EvaluateAsBooleanCondition(result, sema.Context) && result;
}

bool is_host_only(const CXXRecordDecl& record) {
  return llvm::any_of(record.specific_attrs<AnnotateAttr>(),
                      [](const AnnotateAttr* mark) { return mark->getAnnotation() == "spoke.host_only"; });
}

bool manages_its_copies(const CXXRecordDecl& record) {
  const CXXDestructorDecl* destructor = record.getDestructor();
  return (destructor && destructor->isUserProvided()) ||
         llvm::any_of(record.ctors(), [](const CXXConstructorDecl* constructor) {
           return constructor->isCopyConstructor() && constructor->isUserProvided();
         });
}

std::string short_name(const ASTContext& context, QualType type) {
  constexpr std::size_t longest = 100;
  const std::string name = type.getUnqualifiedType().getAsString(context.getPrintingPolicy());
  return name.size() > longest ? name.substr(0, longest) + "..." : name;
}

// A part of the closure, and how the user knows it.
struct Part {
  std::uint64_t offset = 0;
  std::string path{};
  SourceLocation where{};
  QualType named_type{};
  bool in_union = false;
  bool vouched_for = false;
};

class ClosureWalker {
public:
  ClosureWalker(Sema& sema, std::set<SourceLocation>& reported)
      : sema_(sema), context_(sema.Context), reported_(reported) {}

  lower::ClosureLayout layout_of(QualType closure, SourceLocation where) {
    const TypeInfoChars size = context_.getTypeInfoInChars(closure);
    const Part whole{.where = where, .named_type = closure};
    if (size.Width.getQuantity() > largest_closure)
      refuse(whole, "of more than 16 MiB; put the data in a buffer or in USM");
    else
      walk(closure, whole);
    layout_.size = size.Width.getQuantity();
    layout_.alignment = size.Align.getQuantity();
    return layout_;
  }

private:
  void refuse(const Part& part, const std::string& why) {
    if (std::exchange(refused_, true) || !reported_.insert(part.where).second) return;
    DiagnosticsEngine& diagnostics = sema_.getDiagnostics();
    const std::string what = part.path.empty() ? "is a function object " : "captures '" + part.path + "' ";
    diagnostics.Report(part.where, diagnostics.getCustomDiagID(DiagnosticsEngine::Error, "kernel %0")) << what + why;
  }

  void walk(QualType type, const Part& part) {
    if (type->isReferenceType())
      return refuse(part, "by reference, which points into the host's memory; capture it by value");
    if (type->isPointerType() && !type->isFunctionPointerType() && part.offset % 8 == 0)
      layout_.pointer_words[part.offset] = part.in_union ? lower::WordKind::maybe_pointer : lower::WordKind::pointer;
    if (const ConstantArrayType* array = context_.getAsConstantArrayType(type)) walk_array(*array, part);
    if (const CXXRecordDecl* record = type->getAsCXXRecordDecl()) walk_record(*record, type, part);
  }

  void walk_array(const ConstantArrayType& array, Part element) {
    const std::uint64_t step = context_.getTypeSizeInChars(array.getElementType()).getQuantity();
    for (std::uint64_t i = 0; i < array.getZExtSize(); ++i, element.offset += step) {
      walk(array.getElementType(), element);
      // The elements are alike, so if one has no pointer, none has.
      if (layout_.pointer_words.lower_bound(element.offset) == layout_.pointer_words.end()) return;
    }
  }

  bool is_copyable(const CXXRecordDecl& record, QualType type, Part& part) {
    if (part.vouched_for || (!record.isDynamicClass() && !manages_its_copies(record))) return true;
    part.vouched_for = is_declared_device_copyable(sema_, type, part.where);
    if (part.vouched_for) return true;
    const std::string its_type = "of type '" + short_name(context_, part.named_type) + "', ";
    refuse(part,
           its_type + (record.isDynamicClass() ? "which has virtual functions or bases; a device makes no virtual calls"
                                               : "which is not device copyable; use an accessor or a USM pointer"));
    return false;
  }

  void walk_record(const CXXRecordDecl& record, QualType type, Part part) {
    if (is_host_only(record) || !is_copyable(record, type, part)) return;
    part.in_union |= record.isUnion();
    const ASTRecordLayout& layout = context_.getASTRecordLayout(&record);
    for (const CXXBaseSpecifier& base : record.bases()) {
      if (base.isVirtual()) continue;
      Part inner = part;
      inner.offset += layout.getBaseClassOffset(base.getType()->getAsCXXRecordDecl()).getQuantity();
      walk(base.getType(), inner);
    }
    const bool is_users = !context_.getSourceManager().isInSystemHeader(record.getLocation());
    for (const FieldDecl* field : record.fields()) {
      Part inner = part;
      inner.offset += layout.getFieldOffset(field->getFieldIndex()) / 8;
      if (is_users) name_member(record, *field, inner);
      walk(field->getType(), inner);
    }
  }

  void name_member(const CXXRecordDecl& record, const FieldDecl& field, Part& part) {
    const LambdaCapture* capture = record.isLambda() ? record.getCapture(field.getFieldIndex()) : nullptr;
    const std::string name = !capture                      ? field.getName().str()
                             : capture->capturesVariable() ? capture->getCapturedVar()->getName().str()
                                                           : "this";
    if (part.path.empty()) part.where = capture ? capture->getLocation() : field.getLocation();
    part.path += (part.path.empty() || name.empty() ? "" : ".") + name;
    part.named_type = field.getType();
    if (capture && capture->capturesThis() && capture->isImplicit())
      refuse(part, "implicitly, which points into the host's memory; copy the members that it uses to local variables");
  }

  Sema& sema_;
  ASTContext& context_;
  std::set<SourceLocation>& reported_;
  lower::ClosureLayout layout_;
  bool refused_ = false;
};

SourceLocation location_of(QualType type) {
  const TagDecl* tag = type->getAsTagDecl();
  return tag ? tag->getLocation() : SourceLocation();
}

Kernel describe(Sema& sema, const FunctionDecl& entry, std::set<SourceLocation>& reported) {
  const TemplateArgumentList& arguments = *entry.getTemplateSpecializationArgs();
  const QualType name = arguments[0].getAsType();
  const QualType closure = arguments[2].getAsType();
  const SourceManager& sources = sema.getSourceManager();
  const bool is_wrapped = sources.isInSystemHeader(location_of(closure)) && location_of(name).isValid();
  const SourceLocation where = location_of(is_wrapped ? name : closure);

  Kernel kernel;
  if (const PresumedLoc place = sources.getPresumedLoc(where); place.isValid())
    kernel.place = {place.getFilename(), place.getLine(), place.getColumn()};
  const CXXRecordDecl* record = name->getAsCXXRecordDecl();
  kernel.name = record && record->isLambda() ? "lambda at " + llvm::sys::path::filename(kernel.place.file).str() + ":" +
                                                   std::to_string(kernel.place.line)
                                             : short_name(sema.Context, name);
  kernel.closure = ClosureWalker(sema, reported).layout_of(closure, where);
  return kernel;
}

} // namespace

std::vector<Kernel> find_kernels(Sema& sema) {
  std::vector<Kernel> kernels;
  const auto* entries = look_up<FunctionTemplateDecl>(sema, {"spoke", "detail", "kernel_entry"});
  if (!entries) return kernels;
  std::set<SourceLocation> reported;
  for (FunctionDecl* entry : entries->specializations()) {
    FunctionDecl* definition = entry->getDefinition();
    if (!definition || definition->isInvalidDecl()) continue;
    definition->addAttr(
        SectionAttr::CreateImplicit(sema.Context, std::string(kernel_section_prefix) + std::to_string(kernels.size())));
    kernels.push_back(describe(sema, *definition, reported));
  }
  return kernels;
}

} // namespace spoke::plugin
