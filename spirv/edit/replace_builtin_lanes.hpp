// Gives the vectors of ids and sizes other values, a dimension at a time.
#pragma once

#include "spirv/edit/rewrite.hpp"

namespace spoke::spirv {

/// Emits a read of one dimension of a built-in vector.
Id read_builtin_lane(Builder& builder, spv::BuiltIn builtin, Word dimension);

/// `emit_lane` gives a dimension's new value, for each load of a built-in vector that `is_replaced` picks.
void replace_builtin_lanes(Module& module, const std::function<bool(spv::BuiltIn)>& is_replaced,
                           const std::function<Id(Builder&, spv::BuiltIn, Word dimension)>& emit_lane);

} // namespace spoke::spirv
