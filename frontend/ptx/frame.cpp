// Scopes, labels and guards.
#include "frontend/ptx/frame.hpp"

#include "frontend/ptx/instructions/opcodes.hpp"
#include "frontend/ptx/source_lines.hpp"

#include <llvm/IR/DebugInfoMetadata.h>

#include <charconv>

using namespace llvm;

namespace spoke::ptx {
namespace {

constexpr std::size_t most_instructions = 400'000;
constexpr std::uint64_t most_local_bytes = 16 << 20;
constexpr StringLiteral recursion_depth = "recursion depth";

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
    : construction_(construction), function_(function), start_(construction.new_block()),
      end_(construction.new_block()), scopes_(1), first_variable_(construction.recursion.variable_count()) {}

AllocaInst* new_storage(Construction& construction, const Declaration& variable) {
  llvm::Function& function = construction.kernel.function();
  if (variable.space == Space::reg)
    return lower::new_variable(function, storage_type(construction.builder, variable.type));
  if (variable.size > most_local_bytes) throw Error(variable.place, "this is larger than the limit of 16 MiB");
  AllocaInst* memory = lower::new_variable(function, ArrayType::get(construction.builder.getInt8Ty(), variable.size));
  memory->setAlignment(Align(variable.alignment));
  return memory;
}

Binding Frame::make_storage(const Declaration& variable) {
  Binding binding{&variable};
  if (variable.space == Space::reg || variable.space == Space::local || variable.space == Space::param) {
    for (unsigned i = 0; i < (variable.space == Space::reg ? variable.components : 1); ++i) {
      AllocaInst* storage = new_storage(construction_, variable);
      construction_.recursion.add_variable(storage, variable.space == Space::local);
      binding.storage[i] = storage;
    }
    if (variable.space == Space::local) construction_.kernel.result.local_bytes += variable.size;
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
  const Kernel& kernel = construction_.kernel;
  construction_.builder.SetCurrentDebugLocation(location_of(instruction, kernel.program, kernel.function()));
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
  construction_.callers.push_back(this);
  BasicBlock* before = builder.GetInsertBlock();
  builder.CreateBr(start_);
  builder.SetInsertPoint(start_);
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
  if (caller_ != nullptr) return_to_callers(before);
}

void Frame::run_again(ArrayRef<Value*> arguments, ArrayRef<Value*> results) {
  Builder& builder = construction_.builder;
  const auto own = [&](const Declaration& formal) {
    return cast<AllocaInst>(scopes_.front().names.at(formal.name).storage[0]);
  };
  if (caller_ == nullptr) {
    caller_ = lower::new_variable(construction_.kernel.function(), builder.getInt32Ty());
    construction_.recursion.add_variable(caller_, false);
  }
  AllocaInst* depth = construction_.state(recursion_depth);
  const auto change_depth = [&](int step) {
    return builder.CreateStore(
        builder.CreateAdd(builder.CreateLoad(builder.getInt32Ty(), depth), builder.getInt32(step)), depth);
  };
  BasicBlock *too_deep = construction_.new_block(), *enter = construction_.new_block(),
             *resume = construction_.new_block();
  builder.CreateCondBr(
      builder.CreateICmpULT(builder.CreateLoad(builder.getInt32Ty(), depth), builder.getInt32(Recursion::deepest)),
      enter, too_deep);
  builder.SetInsertPoint(too_deep);
  construction_.trap("its recursion went deeper than the limit of " + std::to_string(Recursion::deepest) + " calls");
  builder.CreateUnreachable();

  builder.SetInsertPoint(enter);
  StoreInst* leave = change_depth(1);
  for (auto [argument, formal] : zip(arguments, function_.parameters))
    copy_variable(builder, *own(formal), own(formal), argument);
  builder.CreateStore(builder.getInt32(recursive_calls_.size() + 1), caller_);
  builder.CreateBr(start_);

  builder.SetInsertPoint(resume);
  for (auto [result, formal] : zip(results, function_.results))
    copy_variable(builder, *own(formal), result, own(formal));
  recursive_calls_.push_back({{leave, change_depth(-1), first_variable_, 0}, resume});
}

void Frame::return_to_callers(BasicBlock* before) {
  Builder& builder = construction_.builder;
  Builder(before->getTerminator()).CreateStore(builder.getInt32(0), caller_);
  BasicBlock* outermost = construction_.new_block();
  SwitchInst* choice = builder.CreateSwitch(builder.CreateLoad(builder.getInt32Ty(), caller_), outermost);
  for (auto& [call, resume] : recursive_calls_) {
    choice->addCase(builder.getInt32(choice->getNumCases() + 1), resume);
    call.end = construction_.recursion.variable_count();
    construction_.recursion.add_call(call);
  }
  builder.SetInsertPoint(outermost);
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
  construction.recursion.build_stacks(kernel, construction.states.lookup(recursion_depth));

  for (CallInst* call : lower::all_of_kind<CallInst>(kernel.function())) {
    if (lower::builtin_name(*call) != marker::dynamic_shared) continue;
    const std::uint32_t start = kernel.reserve_shared(0, kernel.dynamic_shared_alignment, kernel.source.place);
    lower::replace_and_erase(*call, builder.getInt32(start));
  }
}

} // namespace spoke::ptx
