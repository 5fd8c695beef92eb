// What all parts of the generator share while they write one kernel.
#pragma once

#include "tests/differential/generator/text.hpp"
#include "tests/differential/generator/types.hpp"

#include <functional>
#include <set>

namespace differential {

struct Choice {
  unsigned weight;
  /// Gives no text if the choice does not apply here.
  std::function<std::string()> write;
};

class Context {
public:
  Context(unsigned seed, std::set<unsigned> omitted)
      : random(seed), features(random), types(random, features), omitted_(std::move(omitted)) {}

  Random random;
  Features features;
  Types types;
  /// Counts down, so that nesting cannot make a kernel large.
  int statements_left = 0;

  std::string fresh_name(const char* prefix) { return fill("$0$1", {prefix, names_++}); }

  /// Draws by weight until a choice applies. At least one must.
  std::string choose(std::initializer_list<Choice> choices) {
    unsigned total = 0;
    for (const Choice& choice : choices) total += choice.weight;
    for (;;) {
      const Choice* choice = choices.begin();
      for (unsigned ticket = random.below(total); ticket >= choice->weight; ++choice) ticket -= choice->weight;
      if (std::string text = choice->write(); !text.empty()) return text;
    }
  }

  /// Numbers a statement that the kernel stays valid without. One that is omitted still draws its random numbers, so
  /// the rest of the kernel does not change.
  std::string removable(const std::function<std::string()>& write) {
    const unsigned number = statements_++;
    const std::string text = write();
    return omitted_.contains(number) ? "" : fill("/*$0*/ $1", {number, text});
  }

private:
  std::set<unsigned> omitted_;
  unsigned names_ = 0;
  unsigned statements_ = 0;
};

} // namespace differential
