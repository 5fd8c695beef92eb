// Scopes, labels and guards.
#include "frontend/ptx/frame.hpp"

#include "frontend/ptx/instructions/opcodes.hpp"

#include <charconv>

using namespace llvm;

namespace spoke::ptx {
namespace {

constexpr std::size_t most_instructions = 400'000;
constexpr std::uint64_t most_local_bytes = 16 << 20;

/// Floats are kept as floats, so that the values that go round loops are.
llvm::Type* storage_type(Builder& builder, Type type) {
  if (type.kind == Type::real && type.bits >= 32) return type.bits == 32 ? builder.getFloatTy() : builder.getDoubleTy();
  return builder.getIntNTy(type.width());
}

} // namespace

void Construction::trap(const std::string& message) {
  lower::set_note(*lower::call_builtin(builder, marker::trap, builder.getVoidTy()), message);
  builder.CreateRetVoid();
  start_unreachable();
}

AllocaInst* Construction::state(StringRef name) {
  AllocaInst*& variable = states[name];
  if (variable == nullptr) {
    variable = lower::new_variable(kernel.function(), builder.getInt32Ty());
    kernel.at_start().CreateStore(builder.getInt32(0), variable);
  }
  return variable;
}

Value* Construction::shared_state(StringRef name, unsigned bytes) {
  Value*& pointer = shared_states[name];
  if (pointer == nullptr) {
    Builder start(cast<llvm::Instruction>(kernel.shared_memory)->getNextNode());
    pointer = lower::at_offset(start, kernel.shared_memory, kernel.reserve_shared(bytes, 4, kernel.source.place));
  }
  return pointer;
}

Frame::Frame(Construction& construction, const Function& function)
    : construction_(construction), function_(function), end_(construction.new_block()), scopes_(1) {}

Binding Frame::make_storage(const Declaration& variable) {
  Binding binding{&variable};
  Kernel& kernel = construction_.kernel;
  Builder& builder = construction_.builder;
  if (variable.space == Space::reg) {
    for (unsigned i = 0; i < variable.components; ++i)
      binding.storage[i] = lower::new_variable(kernel.function(), storage_type(builder, variable.type));
  } else if (variable.space == Space::local || variable.space == Space::param) {
    if (variable.size > most_local_bytes) throw Error(variable.place, "this is larger than the limit of 16 MiB");
    AllocaInst* memory = lower::new_variable(kernel.function(), ArrayType::get(builder.getInt8Ty(), variable.size));
    memory->setAlignment(Align(variable.alignment));
    binding.storage[0] = memory;
    if (variable.space == Space::local) kernel.result.local_bytes += variable.size;
  } else if (variable.space != Space::shared) {
    throw Error(variable.place, "declare .global and .const variables outside functions");
  }
  return binding;
}

Binding& Frame::bind(const Declaration& parameter, Value* memory) {
  return scopes_.front().names[parameter.name] =
             memory != nullptr ? Binding{&parameter, {memory}} : make_storage(parameter);
}

void Frame::declare(const Declaration& variable) {
  Scope& scope = scopes_.back();
  const bool is_new = variable.numbered != 0 ? scope.numbered.emplace(variable.name, &variable).second
                                             : scope.names.emplace(variable.name, make_storage(variable)).second;
  if (!is_new) throw Error(variable.place, quoted(variable.name) + " is declared twice");
  if (variable.numbered != 0 && variable.space != Space::reg)
    throw Error(variable.place, "only registers can be numbered");
}

std::optional<Binding> Frame::find(std::string_view name) {
  const std::size_t first_digit = name.find_last_not_of("0123456789") + 1;
  for (Scope& scope : reverse(scopes_)) {
    if (const auto known = scope.names.find(name); known != scope.names.end()) return known->second;
    // The name of the series may itself end in digits.
    for (std::size_t split = std::max(first_digit, name.size() - std::min<std::size_t>(name.size(), 10));
         split < name.size(); ++split) {
      const auto series = scope.numbered.find(name.substr(0, split));
      if (series == scope.numbered.end() || (name[split] == '0' && split + 1 < name.size())) continue;
      std::uint64_t number = 0;
      std::from_chars(name.begin() + split, name.end(), number);
      if (number < series->second->numbered) return scope.names[name] = make_storage(*series->second);
    }
  }
  const auto symbol = construction_.kernel.program.find(function_.place.source, name);
  if (!symbol || !std::holds_alternative<const Declaration*>(*symbol)) return std::nullopt;
  return Binding{std::get<const Declaration*>(*symbol)};
}

const std::pair<const Label*, BasicBlock*>& Frame::label_named(const Operand& label) const {
  for (const Scope& scope : reverse(scopes_))
    if (const auto found = scope.labels.find(label.text); found != scope.labels.end()) return found->second;
  throw Error(label.place, "there is no label " + quoted(label.text));
}

BasicBlock* Frame::block_of(const Operand& label) const { return label_named(label).second; }
const std::vector<Operand>& Frame::targets_of(const Operand& label) const { return label_named(label).first->targets; }

/// A label can be used before its place.
void Frame::open_scope(std::span<const Statement> rest) {
  Scope& scope = scopes_.emplace_back();
  int depth = 0;
  for (const Statement& statement : rest) {
    depth += std::holds_alternative<OpenScope>(statement) - std::holds_alternative<CloseScope>(statement);
    if (depth == 0) return;
    const auto* label = std::get_if<Label>(&statement);
    if (label != nullptr && depth == 1 &&
        !scope.labels.try_emplace(label->name, label, construction_.new_block()).second)
      throw Error(label->place, "the label " + quoted(label->name) + " is defined twice");
  }
}

void Frame::translate(const Instruction& instruction) {
  if (++construction_.instructions > most_instructions)
    throw Error(instruction.place, "the kernel has more than 400,000 instructions once its calls are expanded");
  Context context(*this, instruction);
  if (!instruction.guard) return translate_instruction(context);
  Builder& builder = construction_.builder;
  BasicBlock *taken = construction_.new_block(), *after = construction_.new_block();
  builder.CreateCondBr(context.read(*instruction.guard, predicate_type), taken, after);
  builder.SetInsertPoint(taken);
  translate_instruction(context);
  builder.CreateBr(after);
  builder.SetInsertPoint(after);
}

void Frame::run() {
  Builder& builder = construction_.builder;
  const std::span<const Statement> body = construction_.kernel.program.body_of(function_);
  construction_.callers.push_back(&function_);
  for (std::size_t i = 0; i < body.size(); ++i) {
    if (const auto* instruction = std::get_if<Instruction>(&body[i])) {
      translate(*instruction);
    } else if (const auto* variable = std::get_if<Declaration>(&body[i])) {
      declare(*variable);
    } else if (const auto* label = std::get_if<Label>(&body[i])) {
      BasicBlock* block = scopes_.back().labels.at(label->name).second;
      builder.CreateBr(block);
      builder.SetInsertPoint(block);
    } else if (std::holds_alternative<OpenScope>(body[i])) {
      open_scope(body.subspan(i));
    } else {
      scopes_.pop_back();
    }
  }
  construction_.callers.pop_back();
  builder.CreateBr(end_);
  builder.SetInsertPoint(end_);
}

void build_body(Kernel& kernel) {
  Construction construction(kernel);
  Builder& builder = construction.builder;
  Frame frame(construction, kernel.source);
  if (kernel.source.fault) throw Error(*kernel.source.fault);
  for (auto [parameter, place] : zip(kernel.source.parameters, kernel.signature.parameters))
    frame.bind(parameter, lower::at_offset(builder, kernel.function().getArg(0), place.offset));
  BasicBlock* first = construction.new_block();
  builder.CreateBr(first);
  builder.SetInsertPoint(first);
  frame.run();
  builder.CreateRetVoid();
  prepare_counted_barriers(construction);

  for (CallInst* call : lower::all_of_kind<CallInst>(kernel.function())) {
    if (lower::builtin_name(*call) != marker::dynamic_shared) continue;
    const std::uint32_t start = kernel.reserve_shared(0, kernel.dynamic_shared_alignment, kernel.source.place);
    lower::replace_and_erase(*call, builder.getInt32(start));
  }
}

} // namespace spoke::ptx
