// On a lambda these attributes stand where C++ takes them for the type's, and a plugin cannot add attributes of types.
// So each passes for Clang's own annotate_type, and the name that this wants first is slipped into its arguments.
#include "frontend/plugin/kernel_attributes.hpp"

#include <clang/AST/Attr.h>
#include <clang/AST/TypeLoc.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/ParsedAttr.h>
#include <clang/Sema/Sema.h>

#include <array>

using namespace clang;

namespace spoke::plugin {
namespace {

constexpr StringRef prefix = "spoke.";
constexpr auto syntax = ParsedAttr::AS_CXX11;

constexpr std::array<ParsedAttrInfo::Spelling, 8> spellings{{
    {syntax, "sycl::reqd_work_group_size"},
    {syntax, "sycl::reqd_sub_group_size"},
    {syntax, "sycl::work_group_size_hint"},
    {syntax, "sycl::device_has"},
    {syntax, "cl::reqd_work_group_size"},
    {syntax, "cl::work_group_size_hint"},
    {syntax, "cl::intel_reqd_sub_group_size"},
    {syntax, "intel::reqd_sub_group_size"},
}};

void annotate(Decl& function, StringRef name, MutableArrayRef<Expr*> arguments, SourceRange where) {
  function.addAttr(
      AnnotateAttr::CreateImplicit(function.getASTContext(), name, arguments.data(), arguments.size(), where));
}

class KernelAttribute final : public ParsedAttrInfo {
public:
  KernelAttribute() {
    AttrKind = ParsedAttr::AT_AnnotateType;
    HasCustomParsing = true;
    Spellings = spellings;
  }

  AttrHandling handleDeclAttribute(Sema& sema, Decl* declaration, const ParsedAttr& attribute) const override {
    if (!declaration->getAsFunction()) {
      sema.Diag(attribute.getLoc(),
                sema.getDiagnostics().getCustomDiagID(DiagnosticsEngine::Error, "%0 applies only to functions"))
          << attribute;
      return AttributeNotApplied;
    }
    StringRef name;
    if (!attribute.checkAtLeastNumArgs(sema, 1) || !sema.checkStringLiteralArgumentAttr(attribute, 0, name))
      return AttributeNotApplied;
    SmallVector<Expr*, 4> arguments;
    for (unsigned i = 1; i < attribute.getNumArgs(); ++i) arguments.push_back(attribute.getArgAsExpr(i));
    if (!sema.ConstantFoldAttrArgs(attribute, arguments)) return AttributeNotApplied;
    annotate(*declaration, name, arguments, attribute.getRange());
    return AttributeApplied;
  }
};

// The drivers vectorise across work-items, whatever the hint.
class VectorHint final : public ParsedAttrInfo {
public:
  VectorHint() {
    AttrKind = ParsedAttr::IgnoredAttribute;
    Spellings = names;
  }

private:
  static constexpr std::array<Spelling, 2> names{{{syntax, "sycl::vec_type_hint"}, {syntax, "cl::vec_type_hint"}}};
};

// Clang parses the arguments of a plugin's attribute only if some plugin knows its name without the scope.
class UnscopedAttribute final : public ParsedAttrInfo {
public:
  UnscopedAttribute() {
    HasCustomParsing = true;
    Spellings = names;
  }

  AttrHandling handleDeclAttribute(Sema& sema, Decl*, const ParsedAttr& attribute) const override {
    sema.Diag(attribute.getLoc(),
              sema.getDiagnostics().getCustomDiagID(DiagnosticsEngine::Error, "%0 needs its scope, as in sycl::"))
        << attribute;
    return AttributeNotApplied;
  }

private:
  static constexpr std::array<Spelling, 5> names{{{syntax, "reqd_work_group_size"},
                                                  {syntax, "reqd_sub_group_size"},
                                                  {syntax, "intel_reqd_sub_group_size"},
                                                  {syntax, "work_group_size_hint"},
                                                  {syntax, "device_has"}}};
};

const ParsedAttrInfoRegistry::Add<KernelAttribute> scoped("spoke-kernel-attributes", "SYCL's kernel attributes");
const ParsedAttrInfoRegistry::Add<VectorHint> hint("spoke-vector-hint", "vec_type_hint");
const ParsedAttrInfoRegistry::Add<UnscopedAttribute> unscoped("spoke-unscoped-attributes", "their bare names");

// Sees each token once, after macros and before the next is read.
class ArgumentWriter {
public:
  explicit ArgumentWriter(Preprocessor& preprocessor) : preprocessor_(preprocessor) {}

  void operator()(const Token& token) {
    if (open_parentheses_ != 0) return close_when_balanced(token);
    if (token.is(tok::l_paren) && seen_ == 3) open(token.getLocation());
    if (token.is(tok::identifier)) {
      seen_ = seen_ == 2 ? 3 : 1;
      scope_ = std::exchange(name_, token.getIdentifierInfo());
    } else {
      seen_ = token.is(tok::coloncolon) && seen_ == 1 ? 2 : 0;
    }
  }

private:
  void open(SourceLocation where) {
    const auto matches = [&](const ParsedAttrInfo::Spelling& spelling) {
      return StringRef(spelling.NormalizedFullName).split("::") == std::pair(scope_->getName(), name_->getName());
    };
    if (llvm::none_of(spellings, matches)) return;
    StringRef name = name_->getName();
    name.consume_front("intel_");
    SmallVector<Token, 4> tokens{make(tok::string_literal, ("\"" + prefix + name + "\"").str(), where)};
    tokens.push_back(make(tok::comma, ",", where));
    // A list of aspects may be empty, so it becomes a mask.
    if (name == "device_has") {
      tokens.append({make(tok::identifier, "spoke_aspect_mask", where), make(tok::l_paren, "(", where)});
      open_parentheses_ = 1;
    }
    insert(tokens);
  }

  void close_when_balanced(const Token& token) {
    if (token.is(tok::l_paren)) ++open_parentheses_;
    if (token.is(tok::r_paren) && --open_parentheses_ == 0) insert(make(tok::r_paren, ")", token.getLocation()));
  }

  Token make(tok::TokenKind kind, StringRef text, SourceLocation where) const {
    Token token;
    token.startToken();
    token.setKind(kind);
    preprocessor_.CreateString(text, token, where, where);
    if (kind == tok::identifier) token.setIdentifierInfo(preprocessor_.getIdentifierInfo(text));
    return token;
  }

  void insert(ArrayRef<Token> tokens) const {
    auto owned = std::make_unique<Token[]>(tokens.size());
    llvm::copy(tokens, owned.get());
    preprocessor_.EnterTokenStream(std::move(owned), tokens.size(), true, true);
  }

  Preprocessor& preprocessor_;
  /// How much of `scope :: name` the last tokens were.
  int seen_ = 0;
  const IdentifierInfo *scope_ = nullptr, *name_ = nullptr;
  int open_parentheses_ = 0;
};

} // namespace

void watch_for_kernel_attributes(Preprocessor& preprocessor) {
  preprocessor.setTokenWatcher(ArgumentWriter(preprocessor));
}

void adopt_lambda_attributes(const TagDecl& closure) {
  const auto* record = dyn_cast<CXXRecordDecl>(&closure);
  CXXMethodDecl* call = record && record->isLambda() ? record->getLambdaCallOperator() : nullptr;
  if (!call || !call->getTypeSourceInfo()) return;
  // A lambda in a template has handed them on, with the template's arguments put in.
  const auto is_ours = [](const auto* mark) { return mark->getAnnotation().starts_with(prefix); };
  if (llvm::any_of(call->specific_attrs<AnnotateAttr>(), is_ours)) return;
  for (TypeLoc type = call->getTypeSourceInfo()->getTypeLoc(); type && !type.getAs<FunctionTypeLoc>();
       type = type.getNextTypeLoc()) {
    const auto attributed = type.getAs<AttributedTypeLoc>();
    const auto* mark = attributed ? dyn_cast_or_null<AnnotateTypeAttr>(attributed.getAttr()) : nullptr;
    if (!mark || !is_ours(mark)) continue;
    SmallVector<Expr*, 4> arguments(mark->args());
    annotate(*call, mark->getAnnotation(), arguments, mark->getRange());
  }
}

} // namespace spoke::plugin
