// Each thread runs until it has to wait, or exits. All then meet at the one barrier, decide who goes on, and repeat.
#include "frontend/ptx/library/modes.hpp"
#include "frontend/ptx/passes/exchange.hpp"

#include <llvm/IR/Dominators.h>

using namespace llvm;

namespace spoke::ptx {
namespace {

using Op = llvm::Instruction;

/// Values that are kept in registers take a phi with an entry for each wait. Past this many entries, they stay in
/// memory.
constexpr std::size_t most_phi_entries = 2000;

class StateMachine {
public:
  explicit StateMachine(Kernel& kernel)
      : function_(kernel.function()), waits_(calls_to(kernel, marker::waits)),
        questions_(calls_to(kernel, marker::asks)),
        has_warps_(any_of(waits_, [](CallInst* call) { return lower::builtin_name(*call) != marker::barrier; })),
        exchange_(kernel, has_warps_), b_(function_.getContext()), words_(most_words(kernel)) {
    for (AllocaInst** variable : {&resumes_at_, &status_, &mask_, &runs_})
      *variable = new_word(kernel, variable == &runs_ ? 1 : 0);
    for (AllocaInst*& variable : words_) variable = new_word(kernel, 0);
    for (const CallInst* call : questions_)
      if (const StringRef name = lower::builtin_name(*call); name != marker::peek && !lanes_.contains(name))
        lanes_[name] = new_word(kernel, 0);
  }

  void run() {
    const std::vector<ReturnInst*> exits = lower::all_of_kind<ReturnInst>(function_);
    // What comes before the first wait or branch needs no saving.
    BasicBlock& entry = function_.getEntryBlock();
    BasicBlock* first = entry.splitBasicBlock(waits_[0]->getParent() == &entry ? waits_[0] : entry.getTerminator());
    BasicBlock *start = new_block(), *choose = new_block();
    end_of_round_ = new_block();
    entry.getTerminator()->setSuccessor(0, start);
    b_.SetInsertPoint(start);
    b_.CreateCondBr(b_.CreateIsNotNull(load(runs_)), choose, end_of_round_);
    b_.SetInsertPoint(choose);
    resumption_ = b_.CreateSwitch(load(resumes_at_), first);

    for (auto [i, wait] : enumerate(waits_)) suspend_at(*wait, i + 1);
    for (ReturnInst* exit : exits) {
      b_.SetInsertPoint(exit);
      b_.CreateStore(b_.getInt32(exited), status_);
      b_.CreateBr(end_of_round_);
      exit->eraseFromParent();
    }
    end_round(start);
    for (CallInst* call : questions_) {
      b_.SetInsertPoint(call);
      const StringRef name = lower::builtin_name(*call);
      lower::replace_and_erase(*call, name == marker::peek ? exchange_.peek(*call) : load(lanes_.at(name)));
    }
    save_values_across_rounds();
  }

private:
  BasicBlock* new_block() { return BasicBlock::Create(function_.getContext(), "", &function_); }
  Value* load(AllocaInst* variable) { return b_.CreateLoad(b_.getInt32Ty(), variable); }

  AllocaInst* new_word(Kernel& kernel, unsigned initial) {
    AllocaInst* variable = lower::new_variable(function_, b_.getInt32Ty());
    kernel.at_start().CreateStore(b_.getInt32(initial), variable);
    return variable;
  }

  void suspend_at(CallInst& wait, unsigned number) {
    BasicBlock* block = wait.getParent();
    resumption_->addCase(b_.getInt32(number), block->splitBasicBlock(wait.getNextNode()));
    block->getTerminator()->setSuccessor(0, end_of_round_);
    b_.SetInsertPoint(&wait);
    b_.CreateStore(b_.getInt32(number), resumes_at_);
    const StringRef name = lower::builtin_name(wait);
    if (name == marker::meet) {
      b_.CreateStore(status_at(b_, wait), status_);
      for (auto [word, variable] : zip(drop_begin(wait.args(), 2), words_)) b_.CreateStore(word, variable);
    } else {
      b_.CreateStore(b_.getInt32(name == marker::barrier ? at_barrier : at_step), status_);
    }
    if (name != marker::barrier)
      b_.CreateStore(name == marker::meet ? wait.getArgOperand(0) : b_.getInt32(number), mask_);
    wait.eraseFromParent();
  }

  void end_round(BasicBlock* start) {
    b_.SetInsertPoint(end_of_round_);
    exchange_.advance(b_);
    Value *status = load(status_), *mask = load(mask_), *round = exchange_.round(b_), *stamps = exchange_.stamps(b_);
    Value *thread = exchange_.place().flat, *has_warps = b_.getInt32(has_warps_);
    SmallVector<Value*, 8> words;
    // PTX leaves open what a shuffle reads from a lane that takes no part. GPUs give zero, and programs count on it.
    Value* offers = b_.CreateICmpEQ(b_.CreateURem(status, b_.getInt32(voted)), b_.getInt32(at_meeting));
    for (AllocaInst* variable : words_) words.push_back(b_.CreateSelect(offers, load(variable), b_.getInt32(0)));
    if (has_warps_) exchange_.publish(b_, status, mask, words);
    call_library(b_, "stamp", {stamps, round, status, mask, load(runs_), thread, has_warps});
    build_barrier(b_, lower::Scope::work_group);
    b_.CreateStore(call_library(b_, "may_go_on",
                                {stamps, exchange_.statuses(b_), exchange_.masks(b_), round, status, mask, thread,
                                 exchange_.place().count, has_warps}),
                   runs_);
    for (const auto& [question, variable] : lanes_) b_.CreateStore(exchange_.lanes(b_, question), variable);
    BasicBlock* done = new_block();
    b_.CreateCondBr(b_.CreateIsNotNull(call_library(b_, "is_stamped", {stamps, b_.getInt32(someone_lives), round})),
                    start, done);
    b_.SetInsertPoint(done);
    b_.CreateRetVoid();
  }

  void save_values_across_rounds() {
    const DominatorTree tree(function_);
    std::vector<std::pair<Op*, SmallVector<Use*, 4>>> crossing;
    for (Op* value : lower::all_of_kind(function_)) {
      SmallVector<Use*, 4> cut_off;
      for (Use& use : value->uses())
        if (!tree.dominates(value, use)) cut_off.push_back(&use);
      if (!cut_off.empty()) crossing.emplace_back(value, std::move(cut_off));
    }
    const bool in_memory = crossing.size() * waits_.size() > most_phi_entries;
    for (const auto& [value, uses] : crossing) save(*value, uses, in_memory);
  }

  void save(Op& value, ArrayRef<Use*> uses, bool in_memory) {
    llvm::Type* type = value.getType();
    const bool is_volatile = in_memory && (type->isIntegerTy() || type->isFloatingPointTy());
    AllocaInst* variable = lower::new_variable(function_, type);
    b_.SetInsertPoint(*value.getInsertionPointAfterDef());
    b_.CreateStore(&value, variable, is_volatile);
    for (Use* use : uses) {
      if (use->get() != &value) continue;
      auto* phi = dyn_cast<PHINode>(use->getUser());
      b_.SetInsertPoint(phi != nullptr ? phi->getIncomingBlock(*use)->getTerminator() : cast<Op>(use->getUser()));
      Value* saved = b_.CreateLoad(type, variable, is_volatile);
      if (phi != nullptr)
        phi->setIncomingValueForBlock(phi->getIncomingBlock(*use), saved);
      else
        use->set(saved);
    }
  }

  llvm::Function& function_;
  const std::vector<CallInst*> waits_, questions_;
  const bool has_warps_;
  const Exchange exchange_;
  Builder b_;
  AllocaInst *resumes_at_, *status_, *mask_, *runs_;
  SmallVector<AllocaInst*, 8> words_;
  /// Answers that are worked out once in each round, since a kernel may ask in hundreds of places.
  std::map<StringRef, AllocaInst*> lanes_;
  BasicBlock* end_of_round_ = nullptr;
  SwitchInst* resumption_ = nullptr;
};

} // namespace

void use_state_machine(Kernel& kernel) { StateMachine(kernel).run(); }

} // namespace spoke::ptx
