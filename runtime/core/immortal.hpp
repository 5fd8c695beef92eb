// Process-wide objects that are never destroyed.
#pragma once

namespace spoke::core {

/// Worker threads and users' static destructors may need the runtime at any point of an exit.
template <class Object> Object& immortal() {
  static auto* object = new Object;
  return *object;
}

} // namespace spoke::core
