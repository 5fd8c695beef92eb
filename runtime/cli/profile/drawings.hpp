// The page's pictures, as HTML with inline SVG.
#pragma once

#include "runtime/cli/profile/profile.hpp"

namespace spoke::cli {

/// For the contents of an element or a quoted attribute.
std::string escaped(const std::string& text);
/// The style sheet's class for an activity's colour.
std::string colour_of(Span::Kind kind, std::size_t activity);

std::string timeline(const Profile& profile);
std::string roofline(const Profile& profile, std::size_t device);

} // namespace spoke::cli
