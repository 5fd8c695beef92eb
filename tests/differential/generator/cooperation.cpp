// Writes statements in which work-items meet: barriers, atomics and group algorithms. None has a data race.
#include "tests/differential/generator/cooperation.hpp"

namespace differential {
namespace {

/// Their result does not depend on the order in which work-items arrive.
constexpr const char* commutative_operations[] = {"add", "bit_and", "bit_or", "bit_xor", "min", "max", "multiply"};

bool is_atomic_integer(const Place& place) {
  return place.addressable && place.type->is_standard && place.type->bits >= 32;
}

const char* name_of(Uniformity team) { return team == Uniformity::work_group ? "work_group" : "sub_group"; }

} // namespace

std::string Cooperation::block(unsigned count) const {
  std::string text;
  for (unsigned index = 0; index < count; ++index) {
    if (context_.statements_left > 0 && context_.random.percent(50)) text += statements().one();
    text += context_.removable([&] { return one(); });
  }
  return text;
}

std::string Cooperation::sub_group_exit() const {
  return context_.removable([&] {
    return fill("if ((sub_group_id + $0) % 3 == 1) { out[0] = trace; return; }\n",
                {uniform("$U", Uniformity::work_group)});
  });
}

std::string Cooperation::one() const {
  const Features& features = context_.features;
  const unsigned whole = features.work_groups && together_ == Uniformity::work_group ? 1 : 0;
  const unsigned sub = features.sub_groups ? 1 : 0;
  const unsigned atomics = features.atomics ? 1 : 0;
  const unsigned nests = depth_ > 0 && context_.statements_left > 1 ? 1 : 0;
  --context_.statements_left;
  return context_.choose({
      {whole * 30, [&] { return exchange(); }},
      {whole * 20, [&] { return algorithm(Uniformity::work_group); }},
      {whole * atomics * 25, [&] { return contended_atomic(); }},
      {whole * nests * 25, [&] { return uniform_control(Uniformity::work_group); }},
      {sub * 25, [&] { return algorithm(Uniformity::sub_group); }},
      {sub * 20, [&] { return shuffle(); }},
      {sub * nests * 15, [&] { return uniform_control(Uniformity::sub_group); }},
      {atomics * 15, [&] { return own_atomic(); }},
      {atomics * 10, [&] { return device_atomic(); }},
  });
}

std::string Cooperation::uniform(const char* pattern, Uniformity among) const {
  return Expressions(context_, scope_.uniform_in(among), 1).expand(pattern);
}

Place Cooperation::field_of(const std::string& cell, const PlaceTest& wanted) const {
  const Scope only_cell{{{cell, cell_, true, true}}, {}};
  return *Expressions(context_, only_cell, -1).place(wanted);
}

/// Reads another work-item's cell between two barriers, at times from two like ifs that tempt the optimiser to copy
/// the barrier into both branches.
std::string Cooperation::exchange() const {
  Random& random = context_.random;
  const Place seen = field_of("(*other)", [](const Place& place) { return place.type->is_data(); });
  const bool guarded = random.percent(50);
  return fill("{\nconst bool takes_part = $0;\nconst Cell* other = &$1[$2 % work_group_size];\n"
              "if (takes_part) {\n$3}\nit.barrier(work_group);\n"
              "$4 seen{};\nif (takes_part) seen = $5;\nit.barrier(work_group);\n$6}\n",
              {guarded ? expressions().expand("$B") : "true",
               random.percent(70) ? "local_cells" : expressions().expand("pick($B, local_cells, group_cells)"),
               expressions().expand(random.pick({"(local_id + 1)", "(local_id ^ 5)", "$U"})),
               fill("load(local_cells[local_id], in, $0);\n", {expressions().expand("$U + id")}), seen.type->name,
               seen.path, statements().consume("seen", seen.type)});
}

/// The operands are worked out first, as they may read the cell that others are about to change.
std::string Cooperation::contended_atomic() const {
  const Place target = field_of("(*other)", is_atomic_integer);
  return fill(
      "{\nCell* other = &$0[$1 % 3];\nconst auto operand = $2;\nconst bool takes_part = $3;\n"
      "it.barrier(work_group);\nif (takes_part) it.atomic(op::$4, &$5, operand);\nit.barrier(work_group);\n}\n",
      {expressions().expand(context_.random.pick({"local_cells", "group_cells", "pick($B, local_cells, group_cells)"})),
       expressions().expand("$U"), expressions().value(target.type), expressions().expand("$B"),
       context_.random.pick(commutative_operations), target.path});
}

/// With no other work-item at the cell, the old value and the rounding of floats are certain too.
std::string Cooperation::own_atomic() const {
  Random& random = context_.random;
  const std::string cell = context_.features.nd_range
                               ? expressions().expand(random.pick({"global", "local", "(*pick($B, &global, &local))"}))
                               : "global";
  const Place target = field_of(cell, [](const Place& place) {
    return is_atomic_integer(place) || (place.addressable && place.type->kind == Kind::floating);
  });
  const bool any_type = target.type->kind == Kind::floating || random.percent(30);
  const char* operation = any_type ? random.pick({"add", "subtract", "exchange"}) : random.pick(commutative_operations);
  return statements().consume(
      fill("it.atomic(op::$0, &$1, $2)", {operation, target.path, expressions().value(target.type)}), target.type);
}

std::string Cooperation::device_atomic() const {
  const unsigned operation = context_.random.below(std::size(commutative_operations));
  return fill("if ($0) it.atomic(op::$1, &memory.totals[$2], $3);\n",
              {expressions().expand("$B"), commutative_operations[operation], operation,
               expressions().value(context_.types.named("u64"))});
}

std::string Cooperation::algorithm(Uniformity team) const {
  Random& random = context_.random;
  Types& types = context_.types;
  const unsigned form = random.below(10);
  if (form < 2)
    return statements().consume(
        fill("it.$0($1, $2)", {random.pick({"any", "all", "none"}), name_of(team), expressions().expand("$B")}),
        types.named("bool"));
  if (form < 4) {
    const Type* type = types.any_data();
    return statements().consume(
        fill("it.broadcast($0, $1, $2 % $0_size)", {name_of(team), expressions().value(type), uniform("$U", team)}),
        type);
  }
  const bool is_float = !types.floats().empty() && random.percent(35);
  const Type* type = is_float ? random.pick(types.floats()) : types.any_standard_integer();
  const std::string operation = is_float ? random.pick({"add", "min", "max"}) : random.pick(commutative_operations);
  // Sums of small whole numbers neither overflow nor round, in any order.
  const bool wraps = type->name[0] == 'u';
  if (operation == "multiply" && (!wraps || type->bits < 32)) return "";
  const char* operand = operation == "add" && !wraps ? "@(s32($U % 4) - 2)" : is_float ? "ordered($T)" : "$T";
  return statements().consume(
      fill("it.$0($1, op::$2, $3)", {random.pick({"reduce", "inclusive_scan", "exclusive_scan"}), name_of(team),
                                     operation, expressions().expand(operand, type)}),
      type);
}

std::string Cooperation::shuffle() const {
  const Type* type = context_.types.any_data();
  const std::string value = expressions().value(type);
  const std::string call =
      context_.random.percent(35)
          ? fill("it.select($0, $1 % sub_group_size)", {value, expressions().expand("$U")})
          : fill("it.$0($1, $2 % 4)", {context_.random.pick({"shift_left", "shift_right", "permute_by_xor"}), value,
                                       uniform("$U", Uniformity::sub_group)});
  return fill("{\n$0$1}\n",
              {context_.random.percent(20) ? "it.barrier(sub_group);\n" : "", statements().consume(call, type)});
}

std::string Cooperation::uniform_control(Uniformity among) const {
  Random& random = context_.random;
  const std::string choice =
      fill("($0 + $1)", {among == Uniformity::work_group ? "group_id" : "sub_group_id", uniform("$U", among)});
  Cooperation inside(context_, scope_, cell_, among, depth_ - 1);
  if (random.percent(35))
    return fill(random.pick({"if ($0 % 3 != 0) {\n$1}\n", "if ($0 % 2 != 0) {\n$1} else {\n$2}\n"}),
                {choice, inside.block(1), inside.block(1)});
  const std::string counter = context_.fresh_name("round");
  inside.scope_.variables.push_back({.name = counter, .type = context_.types.named("u32"), .uniformity = among});
  const char* pattern = random.pick({"for (u32 $0 = 0; $0 < $1 % 4; ++$0) {\n$2}\n",
                                     "for (u32 $0 = 0; $0 < 3; ++$0) {\n$2if ($3) break;\n}\n",
                                     "for (u32 $0 = 0; $0 <= $1 % 3; ++$0) {\nif ($3) continue;\n$2}\n"});
  return fill(pattern, {counter, choice, inside.block(random.between(1, 2)), inside.uniform("$B", among)});
}

} // namespace differential
