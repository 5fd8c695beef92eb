// Finds sections in ELF files and static archives.
#pragma once

#include "spirv/image.hpp"

#include <string>
#include <vector>

namespace spoke::cli {

/// A file mapped into memory. Errors are thrown as std::runtime_error, without the file's name.
class ObjectFile {
public:
  explicit ObjectFile(const std::string& path);
  ObjectFile(const ObjectFile&) = delete;
  ObjectFile& operator=(const ObjectFile&) = delete;
  ~ObjectFile();

  /// The contents of every section with that name, in all members of an archive.
  std::vector<spirv::Bytes> sections(std::string_view name) const;

private:
  spirv::Bytes bytes_;
};

} // namespace spoke::cli
