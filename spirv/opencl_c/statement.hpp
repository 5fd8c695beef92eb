// The tree of statements of a kernel's body.
#pragma once

#include "spirv/module.hpp"

namespace spoke::spirv::opencl_c {

struct Statement;
using Statements = std::vector<Statement>;

struct Statement {
  enum class Kind {
    /// `text;`
    plain,
    /// `variable = text;`, the only assignment to it.
    definition,
    /// `variable = text;`, for a phi.
    copy,
    label,
    /// break, continue, return or goto.
    jump,
    if_else,
    /// With no text, `for (;;)`.
    while_loop,
    do_while,
    /// Its body is a list of cases, each with its labels as text.
    switch_block,
    switch_case,
  };

  Kind kind = Kind::plain;
  std::string text{};
  Id variable{};
  /// The variables that `text` may read.
  std::vector<Id> reads{};
  SourceLine line{};
  Statements body{};
  Statements otherwise{};
  /// The negation of an `if`'s condition.
  std::string opposite{};
};

struct Variable {
  std::string type;
  std::string name;
};
using Variables = std::map<Id, Variable>;

/// The text of a body, with each variable declared. With `lines`, the module gives the file names for #line.
std::string print_body(const Statements& body, const Variables& variables, const Module& module, bool lines);

} // namespace spoke::spirv::opencl_c
