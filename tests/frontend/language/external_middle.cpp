// An external function that calls another, so that its array and its caller's must both fit in the private arena.
#include "tests/frontend/language/external.hpp"

int through_own_array(const int* values, int pick) {
  int own[3] = {values[0], values[1], values[2]};
  return sum_and_mark(own, pick, 0) * 10 + own[2];
}
