// Links sources by name, and lays out variables and parameters.
#include "frontend/ptx/syntax/program.hpp"

#include "frontend/ptx/syntax/parser.hpp"

#include <algorithm>
#include <utility>

namespace spoke::ptx {
namespace {

constexpr std::uint64_t most_parameter_bytes = 32764, most_data_bytes = std::uint64_t{1} << 40;

bool is_definition(const Declaration* variable) { return variable->linkage != Linkage::external; }
bool is_definition(const Function* function) { return function->body.has_value(); }
bool is_definition(Program::Symbol symbol) {
  return std::visit([](const auto* thing) { return is_definition(thing); }, symbol);
}
Linkage linkage_of(Program::Symbol symbol) {
  return std::visit([](const auto* thing) { return thing->linkage; }, symbol);
}

/// A definition wins over a declaration, and a strong one over a weak one.
void enter(std::unordered_map<std::string_view, Program::Symbol>& table, std::string_view name,
           Program::Symbol symbol) {
  const auto [entry, is_new] = table.emplace(name, symbol);
  if (is_new || !is_definition(symbol)) return;
  if (is_definition(entry->second) && linkage_of(symbol) == Linkage::weak) return;
  if (is_definition(entry->second) && linkage_of(entry->second) != Linkage::weak)
    throw Error(std::visit([](const auto* thing) { return thing->place; }, symbol), quoted(name) + " is defined twice");
  entry->second = symbol;
}

} // namespace

std::string_view Program::file_name(const Source* source, std::uint32_t number) const {
  const auto& files = units_[source - first_source_].files;
  const auto found = files.find(number);
  return found == files.end() ? std::string_view() : found->second;
}

Program::Program(std::span<const Source> sources) : first_source_(sources.data()) {
  for (const Source& source : sources) {
    Unit& unit = units_.emplace_back(parse_unit(source));
    for (const Declaration& variable : unit.variables) declare(source, variable.name, &variable);
    for (const Function& function : unit.functions) {
      declare(source, function.name, &function);
      function_addresses_.emplace(&function, 16 * (function_addresses_.size() + 1));
    }
    for (const Alias& alias : unit.aliases) {
      const auto target = find(&source, alias.target), declared = find(&source, alias.name);
      if (!target) throw Error(alias.place, quoted(alias.target) + " is not declared");
      if (declared && linkage_of(*declared) != Linkage::internal) shared_names_[alias.name] = *target;
      own_names_[&source][alias.name] = *target;
    }
  }
  const auto is_chosen = [&](const auto& thing) {
    return is_definition(&thing) && find(thing.place.source, thing.name) == Symbol(&thing);
  };
  for (Unit& unit : units_) {
    for (const Declaration& variable : unit.variables)
      if (is_chosen(variable) && variable.space != Space::shared && !variable.is_opaque) lay_out(variable);
    for (Function& function : unit.functions) {
      if (!function.is_kernel || !is_chosen(function) || kernels_.contains(function.name)) continue;
      try {
        describe(function, unit.architecture);
      } catch (const Error& error) {
        function.fault = error;
      }
    }
  }
  for (const Unit& unit : units_)
    for (const Declaration& variable : unit.variables)
      if (storage_of(variable) != nullptr) resolve_addresses(variable);
}

void Program::declare(const Source& source, std::string_view name, Symbol symbol) {
  enter(own_names_[&source], name, symbol);
  if (linkage_of(symbol) != Linkage::internal) enter(shared_names_, name, symbol);
}

std::optional<Program::Symbol> Program::find(const Source* user, std::string_view name) const {
  const auto names = own_names_.find(user);
  if (names == own_names_.end()) return std::nullopt;
  const auto own = names->second.find(name);
  if (own == names->second.end()) return std::nullopt;
  const auto shared = shared_names_.find(name);
  return linkage_of(own->second) == Linkage::internal || shared == shared_names_.end() ? own->second : shared->second;
}

const Function* Program::find_kernel(std::string_view name) const {
  const auto found = kernels_.find(name);
  return found == kernels_.end() ? nullptr : found->second.first;
}

const Variable* Program::storage_of(const Declaration& variable) const {
  const auto found = variable_numbers_.find(&variable);
  return found == variable_numbers_.end() ? nullptr : &description_.variables[found->second];
}

std::uint64_t Program::address_of(const Function& function) const { return function_addresses_.at(&function); }

void Program::lay_out(const Declaration& variable) {
  std::uint64_t& end = variable.is_managed ? description_.managed_bytes : description_.data_bytes;
  const std::uint64_t offset = round_up(end, variable.alignment);
  end = offset + std::max<std::uint64_t>(variable.size, 1);
  if (end > most_data_bytes) throw Error(variable.place, "the module's variables are larger than the limit of 1 TiB");
  variable_numbers_[&variable] = description_.variables.size();
  description_.variables.push_back(
      {std::string(variable.name), variable.is_managed, offset, variable.size, variable.initial, {}});
}

void Program::resolve_addresses(const Declaration& variable) {
  Variable& storage = description_.variables[variable_numbers_.at(&variable)];
  for (auto [place, name, stored] : variable.addresses) {
    const auto symbol = find(place.source, name);
    if (!symbol) throw Error(place, quoted(name) + " is not declared");
    if (const auto* function = std::get_if<const Function*>(&*symbol)) {
      const std::uint64_t bits = (address_of(**function) + stored.addend) >> 8 * stored.first_byte;
      std::memcpy(&storage.initial[stored.at], &bits, stored.bytes);
      note_taken(symbol);
      continue;
    }
    const auto target = variable_numbers_.find(std::get<const Declaration*>(*symbol));
    if (target == variable_numbers_.end()) throw Error(place, quoted(name) + " is not defined in global memory");
    stored.variable = target->second;
    storage.addresses.push_back(stored);
  }
}

void Program::describe(const Function& kernel, std::uint32_t architecture) {
  kernels_[kernel.name] = {&kernel, description_.kernels.size()};
  Signature& signature = description_.kernels.emplace_back();
  signature.name = kernel.name;
  signature.architecture = architecture;
  signature.max_threads = kernel.max_threads;
  std::ranges::copy(kernel.required_block, signature.required_block);
  for (const Declaration& parameter : kernel.parameters) {
    const std::uint64_t offset = round_up(signature.parameter_bytes, parameter.alignment);
    if (parameter.space != Space::param) throw Error(parameter.place, "a kernel's parameters must be .param");
    if (offset + parameter.size > most_parameter_bytes)
      throw Error(parameter.place, "the parameters are larger than the limit of 32,764 bytes");
    signature.parameters.push_back(
        {static_cast<std::uint32_t>(offset), static_cast<std::uint32_t>(parameter.size), parameter.type.is_real(),
         !parameter.is_array && !parameter.type.is_real() && parameter.type.kind != Type::untyped});
    signature.parameter_bytes = offset + parameter.size;
  }
}

const std::vector<Statement>& Program::body_of(const Function& function) {
  if (function.fault) throw Error(*function.fault);
  const auto known = bodies_.find(&function);
  return known != bodies_.end() ? known->second : bodies_.emplace(&function, parse_body(*function.body)).first->second;
}

void Program::note_taken(std::optional<Symbol> symbol) {
  const auto* function = symbol ? std::get_if<const Function*>(&*symbol) : nullptr;
  if (function != nullptr && (*function)->body && !(*function)->is_kernel) taken_.push_back(*function);
}

const std::vector<const Function*>& Program::indirect_targets() {
  if (std::exchange(has_searched_bodies_, true)) return taken_;
  // By tokens, so that a fault in an unrelated function does no harm.
  for (const Unit& unit : units_)
    for (const Function& function : unit.functions) {
      if (!function.body) continue;
      Lexer lexer(*function.body);
      bool is_in_call = false;
      for (std::size_t depth = 0; (depth += lexer.is("{") - lexer.is("}")) != 0 && lexer.peek().kind != Token::end;
           lexer.next()) {
        is_in_call = lexer.is("call") || (is_in_call && !lexer.is(";"));
        if (!is_in_call && lexer.peek().kind == Token::name) note_taken(find(function.place.source, lexer.peek().text));
      }
    }
  std::ranges::sort(taken_, {}, [&](const Function* function) { return address_of(*function); });
  taken_.erase(std::ranges::unique(taken_).begin(), taken_.end());
  return taken_;
}

} // namespace spoke::ptx
