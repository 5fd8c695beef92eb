// LLVM's own passes, in the few fixed groups that the lowering runs.
#pragma once

#include <cstdint>
#include <memory>

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace spoke::lower {

class Optimiser {
public:
  enum class Effort : std::uint8_t {
    /// Cheap; keeps functions small while they are inlined.
    tidy,
    /// Removes dead branches and resolves constants, but moves nothing, so that errors have their lines.
    simplify,
    optimise,
    /// Leaves only two-way branches.
    lower_switches,
    /// Gives every cycle a single entry.
    make_reducible,
    /// Removes what the legalisation left over, and never makes a new type.
    sweep,
  };

  explicit Optimiser(const llvm::Module& module);
  ~Optimiser();

  void run(llvm::Function& function, Effort effort);

private:
  struct Pipelines;
  std::unique_ptr<Pipelines> pipelines_;
};

} // namespace spoke::lower
