// Which parts of the language one kernel uses.
#pragma once

#include "tests/differential/random.hpp"

namespace differential {

/// Each kernel takes a random few. That keeps it small, and one broken feature does not hide faults in the others.
struct Features {
  bool floats, doubles, odd_integers, wide_integers, pointers, stored_pointers, punning, gotos, atomics;
  bool nd_range, work_groups, sub_groups;

  explicit Features(Random& random)
      : floats(random.percent(45)), doubles(random.percent(30)), odd_integers(random.percent(40)),
        wide_integers(random.percent(25)), pointers(random.percent(55)),
        stored_pointers(pointers && random.percent(20)), punning(random.percent(45)), gotos(random.percent(35)),
        atomics(random.percent(25)), nd_range(random.percent(65)), work_groups(nd_range && random.percent(65)),
        sub_groups(nd_range && random.percent(45)) {}
};

} // namespace differential
