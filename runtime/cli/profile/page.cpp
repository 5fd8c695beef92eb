// One HTML file that needs no other. Its script only moves the timeline, and is never given the program's text.
#include "runtime/cli/profile/drawings.hpp"

#include <sstream>

namespace spoke::cli {
namespace {

constexpr const char* style =
#include "page.css.inc"
    ;
constexpr const char* script =
#include "page.js.inc"
    ;

void write_table(std::ostream& out, const Profile& profile, Span::Kind kind, const char* title) {
  const Table table = table_of(profile, kind);
  out << "<h2>" << title << "</h2>\n" << (table.size() == 1 ? "<p class='note'>None.</p>\n" : "<table>\n");
  if (table.size() == 1) return;
  for (std::size_t row = 0; row < table.size(); ++row) {
    const char* cell = row == 0 ? "th" : "td";
    out << "<tr><" << cell << '>';
    if (kind == Span::kernel && row != 0) out << "<b class='" << colour_of(kind, row - 1) << "'>" << row << "</b>";
    out << escaped(table[row].back()) << "</" << cell << '>';
    for (std::size_t i = 0; i + 1 < table[row].size(); ++i)
      out << '<' << cell << '>' << escaped(table[row][i]) << "</" << cell << '>';
    out << "</tr>\n";
  }
  out << "</table>\n";
}

} // namespace

std::string escaped(const std::string& text) {
  std::string safe;
  for (const char letter : printable(text))
    if (std::string_view("<>&\"'").find(letter) == std::string_view::npos)
      safe += letter;
    else
      safe.append("&#").append(std::to_string(int{letter})).append(";");
  return safe;
}

std::string colour_of(Span::Kind kind, std::size_t activity) {
  constexpr std::size_t colours = 8;
  return kind == Span::kernel ? 'k' + std::to_string(activity % colours)
                              : std::array{"", "transfer", "build", "host"}[kind];
}

std::string html_page(const Profile& profile) {
  std::string command;
  for (const std::string& word : profile.command) command.append(command.empty() ? "" : " ").append(escaped(word));
  std::ostringstream out;
  out << "<!DOCTYPE html>\n<html lang='en'><head><meta charset='utf-8'><meta name='viewport' "
         "content='width=device-width'>\n<title>Profile of "
      << command << "</title>\n<style>\n"
      << style << "</style></head><body>\n<h1>Profile of <code>" << command << "</code></h1>\n<p>"
      << escaped(summary_of(profile)) << ".</p>\n";
  write_table(out, profile, Span::kernel, "Kernels");
  out << "<p class='note'>";
  for (const std::string& note : notes_on(profile)) out << escaped(note) << '\n';
  out << "</p>\n<h2>Timeline</h2>\n" << timeline(profile);
  for (std::size_t i = 0; i < profile.devices.size(); ++i) {
    const ProfiledDevice& device = profile.devices[i].second;
    out << "<h2>Roofline</h2>\n<p>Device " << device.index << ", " << escaped(device.name) << ": "
        << describe_peaks(device.peaks) << ".</p>\n"
        << roofline(profile, i);
  }
  out << "<p class='note'>A kernel under the slope is limited by memory, and one under a flat roof by arithmetic. One "
         "above the slope finds its data "
         "in a cache. A hollow mark is too low. Kernels with no floating-point work are left out.</p>\n";
  write_table(out, profile, Span::transfer, "Transfers");
  write_table(out, profile, Span::build, "Building and starting");
  out << "<script>\n" << script << "</script></body></html>\n";
  return out.str();
}

} // namespace spoke::cli
