// Writes one whole kernel from a seed.
#include "tests/differential/generator/kernel.hpp"

#include "tests/differential/generator/cooperation.hpp"

#include <algorithm>

namespace differential {
namespace {

class KernelWriter {
public:
  KernelWriter(unsigned seed, const std::set<unsigned>& omitted) : seed_(seed), context_(seed, omitted) {}

  std::string write() {
    cell_ = make_cell();
    const Type* captured = make_captured();
    std::string definitions = tables();
    for (unsigned left = random_.below(3); left > 0; --left) definitions += function();
    const std::string body = kernel_body(captured);
    return fill("namespace seed_$0 {\n\nusing differential::digest, differential::load;\n"
                "$1\n$2\nstruct Kernel {\nstatic constexpr Shape shape{.seed = $0, $3, $7};\n"
                "using Cell = $4;\nusing Data = $5;\n\n"
                "template <class Item>\n"
                "static void run(const Item& it, const Captured<Kernel>& captured, Memory<Cell> memory) {\n$6}\n};\n\n"
                "const Registration<Kernel> registration;\n\n} // namespace seed_$0\n\n",
                {seed_, types_.declarations(), definitions, shape(), cell_->name, captured->name, body, needs()});
  }

private:
  const Type* words(unsigned count) { return types_.array_of(types_.named("u32"), count); }

  /// What each work-item has to itself in global and in local memory.
  const Type* make_cell() {
    std::vector<Field> fields = {{types_.any_data()}, {words(random_.between(2, 4))}, {types_.any_scalar()}};
    if (features_.atomics) fields.push_back({types_.named(random_.pick({"s32", "u64", "s64"}))});
    return types_.record_of(fields);
  }

  /// Now and then too large to be passed as kernel arguments.
  const Type* make_captured() {
    const Type* element = types_.any_data();
    std::vector<Field> fields = {
        {types_.any_scalar()}, {types_.array_of(element, random_.between(2, 5))}, {types_.any_data()}};
    if (random_.percent(8)) fields.push_back({types_.array_of(types_.named("u16"), random_.between(600, 2500))});
    return types_.record_of(fields);
  }

  std::string shape() {
    if (!features_.nd_range) return fill(".groups = $0", {random_.pick({37U, 64U, 101U})});
    const bool flat = random_.percent(70);
    return fill(".groups = $0, .rows = $1, .columns = $2, .uses_sub_groups = $3",
                {random_.between(2, 3), flat ? 1 : random_.between(2, 4),
                 flat ? random_.pick({3U, 8U, 16U, 21U, 32U, 40U, 64U}) : random_.pick({4U, 6U, 8U, 16U}),
                 features_.sub_groups ? "true" : "false"});
  }

  std::string needs() const {
    const auto flag = [](bool value) { return value ? "true" : "false"; };
    return fill(".uses_double = $0, .uses_atomics = $1, .stores_pointers = $2",
                {flag(features_.doubles), flag(features_.atomics), flag(features_.stored_pointers)});
  }

  std::string tables() {
    std::string text;
    const auto define = [&](const Type* type, const std::string& value) {
      const std::string name = context_.fresh_name("table");
      text += fill("constexpr $0 $1 = $2;\n", {type->name, name, value});
      file_scope_.variables.push_back({name, type, false, true, Uniformity::work_group});
    };
    for (unsigned left = random_.below(3); left > 0; --left) {
      const Type* element = random_.percent(40) ? types_.named("u32") : types_.any_data();
      const Type* table = types_.array_of(element, random_.between(2, 6));
      define(table, literal(random_, table));
      if (features_.pointers && random_.percent(15))
        define(types_.array_of(types_.pointer_to(element, true), 2),
               fill("{&$0[1], &$0[0]}", {file_scope_.variables.back().name}));
    }
    return text;
  }

  std::string function() {
    Function function{.name = context_.fresh_name("function"), .result = types_.any_data()};
    Scope scope = file_scope_;
    std::vector<std::string> parameters = {"const Inputs* in"};
    for (unsigned left = random_.between(1, 3); left > 0; --left) {
      const Type* type = function.parameters.empty() ? function.result : types_.any_data();
      if (!function.parameters.empty() && features_.pointers && random_.percent(70)) {
        const bool to_const = random_.percent(50);
        type = random_.percent(30) ? types_.cursor(to_const) : types_.pointer_to(random_.pick({type, cell_}), to_const);
        function.is_pure &= to_const;
      }
      const std::string name = context_.fresh_name("a");
      parameters.push_back(type->name + " " + name);
      function.parameters.push_back(type);
      scope.variables.push_back({name, type, true, true});
    }
    context_.statements_left = 3;
    const char* finish = function.result->kind == Kind::integer ? "return @($T ^ @(trace));" : "return $T;";
    const Statements statements(context_, scope, {.return_pattern = finish, .result = function.result}, 1);
    const std::string text =
        fill("$0$1 $2($3) {\nu64 trace = 0;\n$4$5\n}\n",
             {random_.pick({"", "static ", "inline ", "[[gnu::noinline]] "}), function.result->name, function.name,
              join(parameters), statements.block(), Expressions(context_, scope).expand(finish, function.result)});
    file_scope_.functions.push_back(function);
    return text;
  }

  /// Names the ids and the memory that the harness hands to every kernel.
  std::string prologue(Scope& scope, const Type* captured) {
    const Type* u32 = types_.named("u32");
    std::string text = "const Inputs* in = memory.in;\nconst u32 id = it.id();\nu64* out = memory.results[id].words;\n"
                       "u64 trace = 0;\nCell& global = memory.cells[id];\n";
    const auto constant = [&](const char* name, Uniformity uniformity) {
      text += fill("const u32 $0 = it.$0();\n", {name});
      scope.variables.push_back({.name = name, .type = u32, .uniformity = uniformity});
    };
    scope.variables.push_back({"id", u32});
    scope.variables.push_back({"global", cell_, true, true});
    scope.variables.push_back({"captured.data", captured, false, random_.percent(50), Uniformity::work_group});
    if (features_.pointers && random_.percent(40))
      scope.variables.push_back({.name = "captured.links",
                                 .type = types_.array_of(types_.pointer_to(cell_, true), 3),
                                 .uniformity = Uniformity::work_group});
    if (features_.nd_range) {
      constant("local_id", Uniformity::none);
      constant("group_id", Uniformity::work_group);
      constant("work_group_size", Uniformity::work_group);
      text += "Cell* group_cells = memory.cells + group_id * work_group_size;\n"
              "Cell* local_cells = memory.local_cells;\nCell& local = local_cells[local_id];\n"
              "load(local, in, id + 77);\n";
      scope.variables.push_back({"local", cell_, true, true});
    }
    if (features_.sub_groups) {
      constant("lane", Uniformity::none);
      constant("sub_group_id", Uniformity::sub_group);
      constant("sub_group_size", Uniformity::sub_group);
    }
    return text;
  }

  /// All are declared before the first statement, so that no pointer can outlive its target.
  std::string data_variables(Scope& scope) {
    std::string text;
    std::vector<const Type*> types;
    if (features_.pointers) types.push_back(random_.pick({cell_, words(4)}));
    for (unsigned left = random_.between(2, 4); left > 0; --left) {
      const Type* type = !types.empty() && random_.percent(25) ? types.back() : types_.any_data();
      const bool is_array = type->kind != Kind::array && type != cell_ && random_.percent(15);
      types.push_back(is_array ? types_.array_of(type, random_.between(2, 4)) : type);
    }
    for (const Type* type : types) {
      const std::string name = context_.fresh_name("v");
      text += fill("$0 $1;\nload($1, in, id * $2 + $3);\n",
                   {type->name, name, random_.below(8) * 2 + 1, random_.below(256)});
      // Those whose address is never taken stay in registers.
      scope.variables.push_back({name, type, true, type == types.front() || random_.percent(50)});
      outputs_.push_back(name);
    }
    return text;
  }

  const Type* pointer_type(const Scope& scope) {
    const bool to_const = random_.percent(30);
    if (random_.percent(30)) return types_.cursor(to_const);
    const auto targets = scope.places(
        [&](const Place& place) { return place.addressable && place.type->is_data() && (place.writable || to_const); });
    return types_.pointer_to(random_.pick(targets).type, to_const);
  }

  std::string pointer_variables(Scope& scope) {
    std::string text;
    for (unsigned left = random_.between(1, 3); left > 0; --left) {
      const Type* type = pointer_type(scope);
      const unsigned form = random_.below(10);
      if (form < 2) type = types_.array_of(type, random_.between(2, 3));
      if (form == 2) type = types_.record_of({{types_.any_scalar()}, {type}});
      if (form == 3) type = types_.record_of({{type}, {pointer_type(scope)}});
      const std::string name = context_.fresh_name("p");
      text += fill("$0 $1 = $2;\n", {type->name, name, Expressions(context_, scope, form < 4 ? 2 : 1).value(type)});
      scope.variables.push_back({name, type, true});
    }
    if (features_.stored_pointers) {
      const Type* type = types_.pointer_to(cell_, false);
      const bool is_local = features_.nd_range && random_.percent(50);
      text += fill("Cell*& parked = memory.$0;\nparked = $1;\n",
                   {is_local ? "local_slots[local_id]" : "slots[id]", Expressions(context_, scope, 1).value(type)});
      scope.variables.push_back({"parked", type, true});
    }
    return text;
  }

  std::string kernel_body(const Type* captured) {
    Scope scope = file_scope_;
    std::string text = prologue(scope, captured);
    text += data_variables(scope);
    if (features_.pointers) text += pointer_variables(scope);

    context_.statements_left = int(random_.between(7, 13));
    if (features_.work_groups || features_.sub_groups || features_.atomics) {
      const Cooperation together(context_, scope, cell_, Uniformity::work_group);
      text += together.block(random_.between(1, 3));
      if (features_.sub_groups && random_.percent(40)) {
        text += together.sub_group_exit();
        text += Cooperation(context_, scope, cell_, Uniformity::sub_group).block(1);
      }
    }
    // A work-item may leave by itself only now that no other will wait for it.
    const Statements statements(context_, scope, {.return_pattern = "{ out[0] = ~trace; return; }"});
    do text += statements.one();
    while (context_.statements_left > 0);

    outputs_.insert(outputs_.begin(), "trace");
    if (features_.nd_range) outputs_.emplace_back("local");
    for (unsigned index = 0; index < outputs_.size(); ++index)
      text += context_.removable([&] { return fill("out[$0] = digest($1);\n", {index, outputs_[index]}); });
    return text;
  }

  unsigned seed_;
  Context context_;
  Random& random_ = context_.random;
  Types& types_ = context_.types;
  const Features& features_ = context_.features;
  const Type* cell_ = nullptr;
  Scope file_scope_;
  std::vector<std::string> outputs_;
};

} // namespace

std::string write_kernel(unsigned seed, const std::set<unsigned>& omitted) {
  return indent(KernelWriter(seed, omitted).write());
}

} // namespace differential
