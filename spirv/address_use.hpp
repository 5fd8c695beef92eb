// How far a kernel takes global pointers for numbers. That matters where the device's addresses are not the host's.
#pragma once

#include "spirv/module.hpp"
#include "spirv/target.hpp"

namespace spoke::spirv {

AddressUse address_use_of(const Module& module);

} // namespace spoke::spirv
