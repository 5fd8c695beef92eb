// Prints statements and decides where each variable is declared.
#include "spirv/opencl_c/identifiers.hpp"
#include "spirv/opencl_c/statement.hpp"

#include <algorithm>

namespace spoke::spirv::opencl_c {
namespace {

using enum Statement::Kind;

constexpr std::size_t longest_row = 100;

/// Finds the variables that can be declared where they are defined. That needs all reads to be in the same braces.
/// It also needs no jump out of them, which Clang would route through shared clean-up blocks, changing the shape of
/// the loops and barriers that the driver sees.
class Scopes {
public:
  explicit Scopes(const Statements& body) {
    visit(body, true);
    for (const auto& [variable, end] : scope_ends_)
      if (last_reads_[variable] <= end) declared_in_place.insert(variable);
  }

  std::set<Id> declared_in_place;

private:
  struct Exits {
    bool by_break = false;
    bool by_continue = false;
    bool by_other = false;

    void add(Exits more) {
      *this = {by_break || more.by_break, by_continue || more.by_continue, by_other || more.by_other};
    }
    bool any() const { return by_break || by_continue || by_other; }
  };

  Exits visit(const Statements& list, bool is_outermost = false) {
    Exits all;
    std::vector<Id> defined;
    for (const Statement& statement : list) {
      const Exits exits = visit(statement);
      all.add(exits);
      if (exits.any() && !is_outermost) defined.clear();
      if (statement.kind == definition) defined.push_back(statement.variable);
    }
    for (const Id variable : defined) scope_ends_[variable] = clock_;
    return all;
  }

  Exits visit(const Statement& statement) {
    if (statement.kind != do_while) note_reads(statement);
    Exits exits = visit(statement.body);
    exits.add(visit(statement.otherwise));
    if (statement.kind == do_while) note_reads(statement);
    if (statement.kind == jump)
      (statement.text == "break"      ? exits.by_break
       : statement.text == "continue" ? exits.by_continue
                                      : exits.by_other) = true;
    if (statement.kind == while_loop || statement.kind == do_while) exits.by_break = exits.by_continue = false;
    if (statement.kind == switch_block) exits.by_break = false;
    return exits;
  }

  void note_reads(const Statement& statement) {
    ++clock_;
    for (const Id variable : statement.reads) last_reads_[variable] = clock_;
  }

  std::size_t clock_ = 0;
  std::unordered_map<Id, std::size_t> last_reads_;
  std::unordered_map<Id, std::size_t> scope_ends_;
};

class Printer {
public:
  Printer(const Statements& body, const Variables& variables, const Module& module, bool lines)
      : variables_(variables), module_(module), lines_(lines), scopes_(body) {
    declare_the_rest();
    print(body, 1);
  }

  std::string text;

private:
  void declare_the_rest() {
    std::map<std::string, std::vector<std::string>> by_type;
    for (const auto& [id, variable] : variables_)
      if (!scopes_.declared_in_place.contains(id)) by_type[variable.type].push_back(variable.name);
    for (const auto& [type, names] : by_type) {
      std::string declaration;
      for (const std::string& name : names) {
        if (!declaration.empty() && (type.ends_with('*') || declaration.size() > longest_row)) {
          row(1, declaration + ";");
          declaration.clear();
        }
        declaration += declaration.empty() ? type + " " : ", ";
        declaration += name;
      }
      row(1, declaration + ";");
    }
  }

  void row(std::size_t depth, const std::string& content) {
    text.append(2 * depth, ' ');
    text += content + "\n";
  }

  void mark_line(const SourceLine& line) {
    if (!lines_ || !line.file || line.line == 0 || line.line > INT32_MAX) return;
    text += "#line " + std::to_string(line.line);
    if (line.file != file_) text += " " + string_literal(read_string(module_.global(line.file).operands));
    text += "\n";
    file_ = line.file;
  }

  void print(const Statements& list, std::size_t depth) {
    for (const Statement& statement : list) {
      if (statement.kind != do_while) mark_line(statement.line);
      print(statement, depth);
    }
  }

  void print(const Statement& statement, std::size_t depth) {
    const auto braces = [&](const std::string& opening, const std::string& closing) {
      row(depth, opening + " {");
      print(statement.body, depth + 1);
      row(depth, closing);
    };
    switch (statement.kind) {
    case plain:
    case jump: return row(depth, statement.text + ";");
    case definition:
    case copy: {
      const Variable& variable = variables_.at(statement.variable);
      const bool declares = scopes_.declared_in_place.contains(statement.variable);
      return row(depth, (declares ? variable.type + " " : "") + variable.name + " = " + statement.text + ";");
    }
    case label: return row(depth - 1, statement.text + ":;");
    case if_else: return print_if(statement, depth, "if (");
    case while_loop: return braces(statement.text.empty() ? "for (;;)" : "while (" + statement.text + ")", "}");
    case do_while: return braces("do", "} while (" + statement.text + ");");
    case switch_block: return braces("switch (" + statement.text + ")", "}");
    case switch_case: return braces(statement.text, "}");
    }
  }

  void print_if(const Statement& statement, std::size_t depth, const std::string& opening) {
    const Statements& otherwise = statement.otherwise;
    if (opening == "if (" && otherwise.empty() && statement.body.size() == 1 && statement.body.front().kind == jump)
      return row(depth, opening + statement.text + ") " + statement.body.front().text + ";");
    row(depth, opening + statement.text + ") {");
    print(statement.body, depth + 1);
    if (otherwise.size() == 1 && otherwise.front().kind == if_else) {
      mark_line(otherwise.front().line);
      return print_if(otherwise.front(), depth, "} else if (");
    }
    if (!otherwise.empty()) row(depth, "} else {");
    print(otherwise, depth + 1);
    row(depth, "}");
  }

  const Variables& variables_;
  const Module& module_;
  bool lines_;
  Scopes scopes_;
  Id file_;
};

} // namespace

std::string print_body(const Statements& body, const Variables& variables, const Module& module, bool lines) {
  return Printer(body, variables, module, lines).text;
}

} // namespace spoke::spirv::opencl_c
