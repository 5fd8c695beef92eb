// Reads in pieces, so that a pipe serves too.
#include "runtime/core/read_file.hpp"

#include "runtime/core/error.hpp"
#include "spirv/ptx_records.hpp"

#include <cstdio>
#include <filesystem>
#include <memory>

namespace spoke::core {

std::string read_file(const std::string& path) {
  const auto fail = [&](const char* reason) { throw Error(ErrorKind::invalid, "cannot read " + path + ": " + reason); };
  constexpr const char* too_large = "it is larger than the limit of 1 GiB";
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rbe"), std::fclose);
  if (!file) fail(std::strerror(errno));
  std::error_code unknown;
  if (std::filesystem::file_size(path, unknown) > ptx::most_source_bytes && !unknown) fail(too_large);
  std::string contents;
  for (std::array<char, 1 << 16> piece; std::feof(file.get()) == 0;) {
    contents.append(piece.data(), std::fread(piece.data(), 1, piece.size(), file.get()));
    if (std::ferror(file.get()) != 0) fail(std::strerror(errno));
    if (contents.size() > ptx::most_source_bytes) fail(too_large);
  }
  return contents;
}

} // namespace spoke::core
