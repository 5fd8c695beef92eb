// The steps of the lowering, one a file. lower.cpp puts them in order.
#pragma once

#include "frontend/lower/root.hpp"
#include "spirv/manifest.hpp"

namespace llvm {
class GlobalVariable;
} // namespace llvm

namespace spoke::lower {

class Optimiser;

/// Inlines every call that can be, except those of work-item scopes. Recursive calls are left for refuse_unsupported.
void inline_calls(llvm::Function& function, Optimiser& optimiser);
void inline_work_item_scopes(llvm::Function& function, Optimiser& optimiser);

/// Inlines the work-item scopes, and makes the code around them in a hierarchical kernel seem to run once.
void lower_hierarchy(llvm::Function& function, spirv::Manifest& manifest, Optimiser& optimiser);

/// Takes kernel attributes, and the marks of code that prints.
void take_attributes(llvm::Function& function, spirv::Manifest& manifest);

/// Lengthens a kernel's closure by what the runtime adds to it, if the kernel needs any of that.
void add_hidden_captures(Root& root, spirv::Manifest& manifest);

/// Replaces the builtin is_in_space.
void answer_space_queries(llvm::Function& function);

/// Throws a Refusal for what a device cannot do, while instructions still have the user's lines.
void refuse_unsupported(llvm::Function& function);

/// Turns atomic and fence builtins into LLVM's instructions, and launch facts into arguments.
void resolve_builtins(llvm::Function& function, spirv::Manifest& manifest);

/// Replaces loads from fixed places in the closure by arguments.
void read_closure_as_arguments(const Root& root);

/// Turns a load through a choice of unlike pointers into a choice of loads.
void split_chosen_loads(llvm::Function& function);
/// Leaves no loop with a counter that only holds the last value of another.
void drop_trailing_counters(llvm::Function& function);

/// Replaces memcpy, memmove and memset by loads and stores.
void expand_memory_copies(llvm::Function& function);

/// Replaces struct, array and vector values by their scalars.
void flatten_aggregates(llvm::Function& function);

/// Replaces libm calls and floating-point intrinsics by OpenCL.std builtins.
void expand_maths(llvm::Function& function);

/// Replaces integer intrinsics, and division and conversion past 64 bits, by plain operations.
void expand_integer_intrinsics(llvm::Function& function);

/// Leaves only integers of 8, 16, 32 and 64 bits, and booleans that are not used as numbers.
void legalise_integers(llvm::Function& function);

/// Splits loads and stores that are not aligned to their size.
void align_accesses(llvm::Function& function);

/// Makes each trap store its code. Branches must be two-way.
void record_traps(llvm::Function& function, spirv::Manifest& manifest, const FindUserLine& find_line);

/// Gives the remaining reads of the closure a copy to read, and keeps the arguments within every driver's limit.
void pass_closure(const Root& root);

/// Replaces constant expressions by instructions.
void expand_constant_expressions(llvm::Function& function);

/// Leaves only atomics that SPIR-V has, on integers except for float arithmetic.
void legalise_atomics(llvm::Function& function);

/// Gives every pointer an address space, or makes it a marked integer. Returns the constant arena, or null.
llvm::GlobalVariable* assign_address_spaces(const Root& root, spirv::Manifest& manifest);

/// Refuses the types that a device does not have, if optimisation has not removed them.
void refuse_host_types(llvm::Function& function);

/// Throws unless only what the emitter takes is left.
void check_legal(llvm::Function& function);

/// Fills in the arguments, imports and features of the code, and how it uses its pointers.
void fill_manifest(const Root& root, spirv::Manifest& manifest);

} // namespace spoke::lower
