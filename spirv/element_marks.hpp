// The names by which a reduction over a range shows fusion where it visits an element. They change no result.
#pragma once

#include <array>
#include <string_view>

namespace spoke::spirv {

/// Of an OpCompositeConstruct of the element's three coordinates, before all that is done with the element.
inline constexpr std::string_view visit_mark = "spoke_visit";
/// Of the OpCopyObject through which the user's kernel gets each coordinate, by dimension.
inline constexpr std::array<std::string_view, 3> element_marks{"spoke_element_x", "spoke_element_y", "spoke_element_z"};

} // namespace spoke::spirv
