// Turns the lowering's failures into short errors at the user's own lines.
#pragma once

#include "frontend/plugin/source.hpp"

#include <set>

namespace spoke::plugin {

Place place_of(const llvm::DILocation& location);
Place place_of(const llvm::Function& function);

class Reporter {
public:
  explicit Reporter(Source& source) : source_(source) {}

  /// `subject` is "kernel 'name'" or the like, and `place` is where it is defined.
  void refusal(const std::string& subject, const Place& place, const lower::Refusal& refusal);
  void internal_error(const std::string& subject, const Place& place, const std::string& fault);

  /// The file is named as in debug information, without the build's folder.
  lower::UserLine user_line(const llvm::DILocation* location);

private:
  /// Innermost first.
  std::vector<Place> user_frames(const llvm::DILocation* location);

  Source& source_;
  std::map<const void*, bool> is_user_file_;
  std::set<std::pair<Place, std::string>> reported_;
};

} // namespace spoke::plugin
