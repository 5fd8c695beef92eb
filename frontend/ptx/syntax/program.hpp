// The sources of one module, linked: which definition each name means, and where each variable lies.
#pragma once

#include "frontend/ptx/syntax/tree.hpp"

#include <deque>
#include <map>
#include <unordered_map>

namespace spoke::ptx {

class Program {
public:
  using Symbol = std::variant<const Declaration*, const Function*>;

  /// The sources must outlive it. Throws Error.
  explicit Program(std::span<const Source> sources);

  const Description& description() const { return description_; }
  const Function* find_kernel(std::string_view name) const;
  const Signature& signature_of(const Function& kernel) const {
    return description_.kernels[kernels_.at(kernel.name).second];
  }

  /// What a name means in that source. It is only a declaration if nothing defines it.
  std::optional<Symbol> find(const Source* user, std::string_view name) const;
  /// Null unless it is a .global or .const variable that is defined.
  const Variable* storage_of(const Declaration& variable) const;
  /// A number that stands for the function's address.
  std::uint64_t address_of(const Function& function) const;

  /// Empty if the source names no file by that number.
  std::string_view file_name(const Source* source, std::uint32_t number) const;

  /// Parsed once.
  const std::vector<Statement>& body_of(const Function& function);
  /// The functions whose address is taken anywhere.
  const std::vector<const Function*>& indirect_targets();

private:
  using Table = std::unordered_map<std::string_view, Symbol>;

  void declare(const Source& source, std::string_view name, Symbol symbol);
  void lay_out(const Declaration& variable);
  void resolve_addresses(const Declaration& variable);
  void describe(const Function& kernel, std::uint32_t architecture);
  void note_taken(std::optional<Symbol> symbol);

  const Source* first_source_;
  std::deque<Unit> units_;
  std::map<const Source*, Table> own_names_;
  Table shared_names_;
  Description description_;
  std::unordered_map<const Declaration*, std::uint32_t> variable_numbers_;
  std::unordered_map<const Function*, std::uint64_t> function_addresses_;
  std::unordered_map<std::string_view, std::pair<const Function*, std::size_t>> kernels_;
  std::unordered_map<const Function*, std::vector<Statement>> bodies_;
  std::vector<const Function*> taken_;
  bool has_searched_bodies_ = false;
};

} // namespace spoke::ptx
