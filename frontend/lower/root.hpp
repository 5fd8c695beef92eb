// What the lowering is given: one kernel or external function, and the two ways in which it can fail.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <stdexcept>
#include <string>
#include <string_view>

namespace llvm {
class DILocation;
class Function;
class Instruction;
} // namespace llvm

namespace spoke::lower {

enum class WordKind : std::uint8_t { pointer, maybe_pointer };

struct ClosureLayout {
  std::uint32_t size = 0;
  std::uint32_t alignment = 1;
  /// Where its spoke::detail::hidden_captures are, if it has any.
  std::uint32_t hidden_offset = 0;
  /// By offset, the aligned words that hold or may hold a pointer.
  std::map<std::uint32_t, WordKind> pointer_words;
};

/// A function `void(ptr)` in which all pointers are in address space 0. A kernel is given its closure; an external
/// function is given the block that holds its arguments and receives its result.
struct Root {
  llvm::Function* function = nullptr;
  /// For people.
  std::string name;
  /// For the driver and the linker.
  std::string symbol;
  bool is_kernel = true;
  ClosureLayout closure;
};

/// The nearest place in the user's own code. The file is empty if there is none.
struct UserLine {
  std::string_view file;
  unsigned line = 0;
  /// Else it is only where the function starts, as several lines were merged.
  bool is_exact = false;
};
using FindUserLine = std::function<UserLine(const llvm::DILocation*)>;

/// The user's code does something that a device cannot. The text continues "kernel 'name' ...".
class Refusal : public std::runtime_error {
public:
  Refusal(const llvm::Instruction& where, const std::string& what, bool is_virtual_call = false);

  const llvm::DILocation* location;
  /// The called function's name is known to the front end only.
  bool is_virtual_call;
};

/// A fault in Spoke itself.
class InternalError : public std::logic_error {
public:
  using std::logic_error::logic_error;
  InternalError(const std::string& what, const llvm::Instruction& where);
};

} // namespace spoke::lower
