// Writes one whole kernel from a seed.
#pragma once

#include <set>
#include <string>

namespace differential {

/// A namespace that holds the kernel with all that it uses, and registers it with the harness.
/// `omitted` lists statements to leave out, by the numbers in their comments.
std::string write_kernel(unsigned seed, const std::set<unsigned>& omitted);

} // namespace differential
