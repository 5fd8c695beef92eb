// Writes statements that one work-item can run without regard to the others, and that always end.
#include "tests/differential/generator/statements.hpp"

namespace differential {
namespace {

bool is_assignable(const Place& place) { return place.writable && place.type->kind != Kind::array; }

/// A NaN's bits differ between machines, so none may be stored where another type can read it.
std::string store(const Place& place, const std::string& value) {
  return fill(place.overlaid ? "$0 = canonical($1);" : "$0 = $1;", {place.path, value});
}

} // namespace

std::string Statements::one() const {
  const Features& features = context_.features;
  const unsigned nests = depth_ > 0 && context_.statements_left > 1 ? 1 : 0;
  --context_.statements_left;
  return context_.removable([&] {
    return context_.choose({
        {30, [&] { return assignment(); }},
        {12, [&] { return pointer_assignment(); }},
        {7, [&] { return rotation(); }},
        {features.punning ? 10U : 0U, [&] { return byte_access(); }},
        {8, [&] { return call(); }},
        {exits_.can_break ? 14U : 3U, [&] { return jump(); }},
        {2, [&] { return summing_loop(); }},
        {nests * 12, [&] { return branch(); }},
        {nests * 5, [&] { return switch_on_value(); }},
        {nests * 12, [&] { return counted_loop(); }},
        {nests * 8, [&] { return pointer_loop(); }},
        {features.gotos ? nests * 10 : 0, [&] { return goto_tangle(); }},
        {nests * 2, [&] { return lambda(); }},
    });
  });
}

std::string Statements::block(unsigned most) const {
  std::string text = one();
  for (unsigned more = context_.random.below(most); more > 0 && context_.statements_left > 0; --more) text += one();
  return text;
}

std::string Statements::consume(const std::string& value, const Type* type) const {
  const auto target = expressions().place([&](const Place& place) { return place.writable && place.type == type; });
  return fill("{ const $0 value = $1; trace = mix(trace, digest(value)); $2 }\n",
              {type->name, value, target ? store(*target, "value") : ""});
}

std::string Statements::assignment() const {
  const auto target =
      expressions().place([](const Place& place) { return is_assignable(place) && place.type->is_data(); });
  const Type* type = target->type;
  const std::string value = expressions(context_.random.percent(25) ? 3 : 2).value(type);
  if (type->kind != Kind::integer || context_.random.percent(40)) return consume(value, type);
  const char* update = context_.random.pick({"add<$0>($1, $2)", "subtract<$0>($1, $2)", "$0($1 ^ $2)"});
  return store(*target, fill(update, {type->name, target->path, value})) + "\n";
}

std::string Statements::pointer_assignment() const {
  const auto target =
      expressions().place([](const Place& place) { return is_assignable(place) && place.type->holds_pointers; });
  return target ? store(*target, expressions().value(target->type)) + "\n" : "";
}

/// In a loop this makes phis that depend on each other.
std::string Statements::rotation() const {
  const auto first = expressions(-1).place(is_assignable);
  std::string text = fill("{ const $0 first = $1; ", {first->type->name, first->path});
  Place previous = *first;
  for (unsigned left = context_.random.between(1, 2); left > 0; --left) {
    const auto next =
        expressions(-1).place([&](const Place& place) { return place.writable && place.type == first->type; });
    text += store(previous, fill("$0($1)", {first->type->name, next->path})) + " ";
    previous = *next;
  }
  return text + store(previous, "first") + " }\n";
}

std::string Statements::byte_access() const {
  const Type* type = context_.types.any_data();
  const unsigned size = type->kind == Kind::floating ? type->bits / 8 : type->plain_size;
  const auto target = expressions().place(
      [&](const Place& place) { return place.writable && place.addressable && place.type->plain_size >= size; });
  if (size == 0 || !target) return "";
  const char* pattern = context_.random.pick({"poke($0, $U, canonical($T));\n", "poke($0, $U, canonical($T));\n",
                                              "poke_bytewise($0, $U, canonical($T));\n",
                                              "move_bytes($0, $U, $U, $U);\n", "set_bytes($0, $U, $U, $U);\n"});
  return expressions(1).expand(fill(pattern, {target->path}), type);
}

std::string Statements::call() const {
  if (scope_.functions.empty()) return "";
  const Function function = context_.random.pick(scope_.functions);
  const std::string text = expressions(1).call(function);
  return text.empty() ? "" : consume(text, function.result);
}

std::string Statements::jump() const {
  std::vector<std::string> jumps;
  if (exits_.can_break) jumps.emplace_back("if ($B) break;\n");
  if (exits_.can_continue) jumps.emplace_back("if ($B) continue;\n");
  if (!exits_.label.empty()) jumps.push_back("if ($B) goto " + exits_.label + ";\n");
  // Rarely taken, or most work-items would skip most of the code.
  if (!exits_.return_pattern.empty()) jumps.push_back("if ($U % 4 == 1) " + exits_.return_pattern + "\n");
  return jumps.empty() ? "" : expressions(1).expand(context_.random.pick(jumps), exits_.result);
}

std::string Statements::branch() const {
  std::string text = fill("if ($0) {\n$1}", {expressions().expand("$B"), nested().block()});
  if (context_.random.percent(50)) text += fill(" else {\n$0}", {nested().block(2)});
  return text + "\n";
}

std::string Statements::switch_on_value() const {
  Random& random = context_.random;
  const Type* type = random.pick(context_.types.integers());
  if (type->bits < 5) return "";
  // Cases that only pick a constant become a look-up table.
  const Type* picked = random.percent(30) ? context_.types.any_scalar() : nullptr;
  std::string text = expressions(1).expand(random.pick({"switch (@($T % 8)) {\n", "switch (@($T & 7)) {\n"}), type);
  Statements inside = nested();
  inside.exits_.can_break = true;
  const auto body = [&] {
    if (picked != nullptr) return fill("picked = $0;\nbreak;\n", {literal(random, picked)});
    return fill("$0$1", {inside.block(1), random.percent(70) ? "break;\n" : ""});
  };
  for (int label = -int(random.below(3)); label < 7; label += int(random.between(1, picked != nullptr ? 2 : 4)))
    text += fill("case $0($1): {\n$2}\n", {type->name, std::to_string(label), body()});
  if (random.percent(60)) text += fill("default: {\n$0}\n", {body()});
  if (picked == nullptr) return text + "}\n";
  return fill("{\n$0 picked{};\n$1}\n$2}\n", {picked->name, text, consume("picked", picked)});
}

std::string Statements::loop_body(const Variable& variable) const {
  Statements inside = nested();
  inside.scope_.variables.push_back(variable);
  inside.exits_.can_break = inside.exits_.can_continue = true;
  return inside.block(4);
}

std::string Statements::counted_loop() const {
  Random& random = context_.random;
  const Type* type = random.pick(context_.types.integers());
  if (type->bits < 5) return "";
  const std::string counter = context_.fresh_name("i");
  const std::string limit = random.percent(30) ? std::to_string(random.between(1, 7)) : expressions(1).expand("$U % 7");
  const char* pattern =
      random.pick({"for ($0 $1 = 0, $1_end = $2; $1 < $1_end; ++$1) {\n$3}\n",
                   "for ($0 $1 = 0, $1_end = $2; $1 <= $1_end; $1 += 2) {\n$3}\n",
                   "for ($0 $1 = $2; $1 != 0; --$1) {\n$3}\n", "{\n$0 $1 = $2;\ndo {\n$3} while ($1-- > 0);\n}\n"});
  return fill(pattern, {type->name, counter, limit, loop_body({counter, type})});
}

/// The optimiser replaces these by a formula in an integer one bit wider.
std::string Statements::summing_loop() const {
  const Type* type = context_.types.named(context_.random.pick({"u32", "u64"}));
  return fill("{\n$0 sum = 0;\nfor ($0 k = 0, end = $1 % 500; k < end; ++k) sum += $2;\n$3}\n",
              {type->name, expressions(1).expand("$U"), context_.random.pick({"k", "k * k", "k * k * k + sum % 2"}),
               consume("sum", type)});
}

std::string Statements::pointer_loop() const {
  const auto cursor = expressions().place([](const Place& place) { return place.type->kind == Kind::cursor; });
  if (!cursor) return "";
  const std::string walker = context_.fresh_name("p");
  const char* pattern =
      context_.random.pick({"for (auto *$0 = $1.at, *$0_end = $1.end; $0 != $0_end; ++$0) {\n$2}\n",
                            "for (auto *$0 = $1.begin, *$0_end = $1.at; $0 <= $0_end; ++$0) {\n$2}\n"});
  const Type* type = context_.types.pointer_to(cursor->type->element, cursor->type->points_to_const);
  return fill(pattern, {walker, cursor->path, loop_body({walker, type})});
}

/// Blocks that jump to each other at random, which often makes a loop with two ways in. Fuel bounds the jumps.
std::string Statements::goto_tangle() const {
  Random& random = context_.random;
  const std::string name = context_.fresh_name("tangle");
  const unsigned blocks = random.between(2, 4);
  Statements inside = nested();
  inside.exits_.label = name + "_end";
  std::string text = fill("{\nint $0_fuel = $1;\nif ($2) goto $0_$3;\n",
                          {name, random.between(2, 6), expressions(1).expand("$B"), random.between(1, blocks - 1)});
  for (unsigned index = 0; index < blocks; ++index)
    text += fill("$0_$1: {\n$2}\nif ($3 && $0_fuel-- > 0) goto $0_$4;\n",
                 {name, index, inside.block(1), expressions(1).expand("$B"), random.below(blocks)});
  return text + name + "_end:;\n}\n";
}

/// Capturing by reference puts the variables' addresses into a struct.
std::string Statements::lambda() const {
  const Statements inside(context_, scope_, {.return_pattern = "return;"}, depth_ - 1);
  return fill("[&]() __attribute__((noinline)) {\n$0}();\n", {inside.block()});
}

} // namespace differential
