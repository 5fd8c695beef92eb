// Branches, calls and the ends of threads.
#include "frontend/ptx/instructions/opcodes.hpp"
#include "frontend/ptx/syntax/lexer.hpp"

#include <llvm/Demangle/Demangle.h>

using namespace llvm;

namespace spoke::ptx {
namespace {

void jump(Context& c, BasicBlock* target) {
  c.take("uni");
  c.b.CreateBr(target);
  c.construction.start_unreachable();
}

void bra(Context& c) { jump(c, c.frame.block_of(c.operand(0))); }
void ret(Context& c) { jump(c, c.frame.end()); }

void brx(Context& c) {
  c.take_one({"idx"});
  c.take("uni");
  BasicBlock* beyond = c.construction.new_block();
  SwitchInst* choice = c.b.CreateSwitch(c.read(0, b32), beyond);
  for (auto [i, target] : enumerate(c.frame.targets_of(c.operand(1))))
    choice->addCase(c.b.getInt32(i), c.frame.block_of(target));
  c.b.SetInsertPoint(beyond);
  c.construction.trap("brx.idx was given an index past its targets");
}

void exit(Context& c) {
  c.b.CreateRetVoid();
  c.construction.start_unreachable();
}

void trap(Context& c) { c.construction.trap("it reached '" + std::string(c.instruction.opcode) + "'"); }
void no_effect(Context& c) {
  c.take_any({"u32", "mask"});
  c.read(0, b32);
}

class Call {
public:
  explicit Call(Context& c) : c_(c) {
    c.take("uni");
    std::size_t next = 0;
    if (c.operand(next).kind == Operand::list) results_ = c.operand(next++).parts;
    target_ = &c.operand(next++);
    if (next < c.operand_count() && c.operand(next).kind == Operand::list) arguments_ = c.operand(next++).parts;
    // A prototype or a list of targets.
    if (next < c.operand_count()) c.operand(next);
  }

  void run() {
    if (c_.frame.find(target_->text)) return call_indirectly();
    const auto symbol = c_.kernel.program.find(c_.frame.function().place.source, target_->text);
    if (!symbol) c_.fail(*target_, quoted(target_->text) + " is not declared");
    const Function& callee = *std::get<const Function*>(*symbol);
    if (callee.is_kernel) c_.fail(*target_, "a kernel cannot be called");
    if (callee.fault) throw Error(*callee.fault);
    if (!suits(callee)) c_.fail(*target_, "the arguments or results do not match those of " + name_of(callee));
    if (!callee.body) return call_system(callee);
    expand(callee);
  }

private:
  static std::string name_of(const Function& function) { return quoted(demangle(function.name)); }

  /// Nothing for a number.
  std::optional<Binding> binding_of(const Operand& operand) const {
    return operand.kind == Operand::name ? c_.frame.find(operand.text) : std::nullopt;
  }

  std::optional<Binding> parameter_of(const Operand& operand) const {
    const auto binding = binding_of(operand);
    return binding && binding->declaration->space == Space::param ? binding : std::nullopt;
  }

  bool suits(const Function& callee) const {
    const auto matches = [&](const Operand& operand, const Declaration& formal) {
      const auto given = binding_of(operand);
      return formal.components == 1 && (given ? given->declaration->size == formal.size : !formal.is_array);
    };
    return llvm::equal(arguments_, callee.parameters, matches) && llvm::equal(results_, callee.results, matches);
  }

  static Type whole_type(const Declaration& formal) {
    return formal.is_array ? Type{Type::untyped, static_cast<std::uint8_t>(8 * formal.size)} : formal.type;
  }

  Value* value_of(const Operand& argument, Type type) const {
    const auto memory = parameter_of(argument);
    if (memory && memory->declaration->size * 8 != type.width()) c_.fail(argument, "this argument has the wrong size");
    return memory ? c_.b.CreateLoad(c_.b.getIntNTy(type.width()), memory->storage[0]) : c_.read(argument, type);
  }

  void deliver(const Operand& result, Value* value) const {
    if (const auto memory = parameter_of(result))
      c_.b.CreateStore(value, memory->storage[0]);
    else
      c_.write(result, value);
  }

  void expand(const Function& callee) {
    if (c_.construction.callers.size() > deepest_nesting) c_.fail("calls are nested more than 256 deep");
    const auto& callers = c_.construction.callers;
    const auto running = find_if(callers, [&](const Frame* caller) { return &caller->function() == &callee; });
    std::optional<Frame> frame;
    if (running == callers.end()) frame.emplace(c_.construction, callee);
    const auto storage_for = [&](const Declaration& formal) {
      return frame ? frame->bind(formal).storage[0] : new_storage(c_.construction, formal);
    };

    SmallVector<Value*, 4> given, returned;
    for (auto [argument, formal] : zip(arguments_, callee.parameters)) {
      Value* storage = given.emplace_back(storage_for(formal));
      if (const auto memory = parameter_of(argument))
        c_.b.CreateMemCpy(storage, Align(1), memory->storage[0], Align(1), formal.size);
      else
        c_.b.CreateStore(c_.read(argument, whole_type(formal)), storage);
    }
    for (const Declaration& formal : callee.results) returned.push_back(storage_for(formal));
    frame ? frame->run() : (*running)->run_again(given, returned);
    for (auto [result, formal, storage] : zip(results_, callee.results, returned)) {
      if (const auto memory = parameter_of(result))
        c_.b.CreateMemCpy(memory->storage[0], Align(1), storage, Align(1), formal.size);
      else
        c_.write(result, c_.b.CreateLoad(c_.b.getIntNTy(whole_type(formal).width()), storage));
    }
  }

  void call_indirectly() {
    BasicBlock *unknown = c_.construction.new_block(), *after = c_.construction.new_block();
    SwitchInst* choice = c_.b.CreateSwitch(c_.read(*target_, b64), unknown);
    for (const Function* callee : c_.kernel.program.indirect_targets()) {
      if (callee->fault || !suits(*callee)) continue;
      c_.b.SetInsertPoint(c_.construction.new_block());
      choice->addCase(c_.b.getInt64(c_.kernel.program.address_of(*callee)), c_.b.GetInsertBlock());
      expand(*callee);
      c_.b.CreateBr(after);
    }
    c_.b.SetInsertPoint(unknown);
    c_.construction.trap("it called through a pointer that is invalid, or is from another module");
    c_.b.CreateBr(after);
    c_.b.SetInsertPoint(after);
  }

  void call_system(const Function& callee) {
    const auto pointer = [&](std::size_t index) {
      return c_.pointer({Space::generic, value_of(arguments_[index], b64)});
    };
    if (callee.name == "vprintf" && arguments_.size() == 2 && results_.size() == 1 && callee.results[0].size == 4)
      return deliver(results_[0],
                     lower::call_builtin(c_.b, marker::print, c_.b.getInt32Ty(), {pointer(0), pointer(1)}));
    if (callee.name == "__assertfail" && arguments_.size() == 5) {
      lower::call_builtin(c_.b, marker::failed_assertion, c_.b.getVoidTy(),
                          {pointer(0), pointer(1), value_of(arguments_[2], b32), pointer(3)});
      return exit(c_);
    }
    if (callee.name == "malloc" || callee.name == "free")
      c_.fail(*target_, "malloc and free are not supported in kernels");
    if (callee.name.starts_with("cuda") || callee.name.starts_with("__cuda"))
      c_.fail(*target_, "device-side launch and the device's runtime API (" + name_of(callee) + ") are not supported");
    c_.fail(*target_, "no source defines " + name_of(callee));
  }

  Context& c_;
  std::vector<Operand> results_, arguments_;
  const Operand* target_;
};

constexpr Opcode opcodes[] = {
    {"bra", bra, "All"},
    {"brx", brx, "All"},
    {"call", [](Context& c) { Call(c).run(); }, "Direct, indirect and recursive; `vprintf`, `__assertfail`"},
    {"ret", ret, "All"},
    {"exit", exit, "All"},
    {"trap", trap, "Ends the thread; the next wait gives the error"},
    {"brkpt", trap, "As `trap`"},
    {"nanosleep", no_effect, "No effect"},
    {"pmevent", no_effect, "No effect"},
};

} // namespace

std::span<const Opcode> control_opcodes() { return opcodes; }

} // namespace spoke::ptx
