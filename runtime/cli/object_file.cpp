// Finds sections in ELF files and static archives.
#include "runtime/cli/object_file.hpp"

#include <ar.h>
#include <elf.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <cstring>

namespace spoke::cli {
namespace {

using spirv::Bytes;

std::string_view as_text(Bytes bytes) { return {reinterpret_cast<const char*>(bytes.data()), bytes.size()}; }

Bytes slice(Bytes bytes, std::uint64_t offset, std::uint64_t size) {
  if (offset > bytes.size() || size > bytes.size() - offset)
    throw std::runtime_error("it is cut short or damaged: " + std::to_string(size) + " bytes at offset " +
                             std::to_string(offset) + " lie past its end");
  return bytes.subspan(offset, size);
}

template <class Record> Record read(Bytes bytes, std::uint64_t offset) {
  Record record;
  std::memcpy(&record, slice(bytes, offset, sizeof record).data(), sizeof record);
  return record;
}

void find_in_elf(Bytes file, std::string_view name, std::vector<Bytes>& found) {
  const auto header = read<Elf64_Ehdr>(file, 0);
  if (header.e_ident[EI_CLASS] != ELFCLASS64 || header.e_ident[EI_DATA] != ELFDATA2LSB)
    throw std::runtime_error("it is not a 64-bit little-endian ELF file");
  if (header.e_shoff == 0) throw std::runtime_error("its section table has been removed");
  const auto section = [&](std::uint64_t index) {
    return read<Elf64_Shdr>(file, header.e_shoff + index * sizeof(Elf64_Shdr));
  };
  // Numbers too large for the header are kept in the first section.
  const Elf64_Shdr first = section(0);
  const std::uint64_t count = header.e_shnum != 0 ? header.e_shnum : first.sh_size;
  const Elf64_Shdr table = section(header.e_shstrndx != SHN_XINDEX ? header.e_shstrndx : first.sh_link);
  const std::string_view names = as_text(slice(file, table.sh_offset, table.sh_size));

  for (std::uint64_t index = 1; index < count; ++index) {
    const Elf64_Shdr entry = section(index);
    const std::string_view rest = names.substr(std::min<std::size_t>(entry.sh_name, names.size()));
    if (entry.sh_type != SHT_NOBITS && rest.substr(0, rest.find('\0')) == name)
      found.push_back(slice(file, entry.sh_offset, entry.sh_size));
  }
}

/// Whether it was an object file of any kind.
bool find_in_object(Bytes file, std::string_view name, std::vector<Bytes>& found) {
  if (as_text(file).starts_with("BC\xC0\xDE"))
    throw std::runtime_error("it holds LLVM bitcode, as -flto makes; inspect the linked program instead");
  if (!as_text(file).starts_with(ELFMAG)) return false;
  find_in_elf(file, name, found);
  return true;
}

void find_in_archive(Bytes file, std::string_view name, std::vector<Bytes>& found) {
  for (std::uint64_t at = SARMAG; at < file.size();) {
    const auto header = read<ar_hdr>(file, at);
    std::uint64_t size = 0;
    if (std::from_chars(std::begin(header.ar_size), std::end(header.ar_size), size).ec != std::errc{} ||
        std::string_view(header.ar_fmag, sizeof header.ar_fmag) != ARFMAG)
      throw std::runtime_error("the archive is damaged at offset " + std::to_string(at));
    find_in_object(slice(file, at + sizeof header, size), name, found);
    at += sizeof header + size + size % 2;
  }
}

} // namespace

ObjectFile::ObjectFile(const std::string& path) {
  struct stat about{};
  if (stat(path.c_str(), &about) != 0) throw std::runtime_error(std::strerror(errno));
  if (!S_ISREG(about.st_mode)) throw std::runtime_error("it is not a regular file");
  if (about.st_size == 0) throw std::runtime_error("it is empty");
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) throw std::runtime_error(std::strerror(errno));
  const void* start = mmap(nullptr, about.st_size, PROT_READ, MAP_PRIVATE, file, 0);
  const int error = errno;
  close(file);
  if (start == MAP_FAILED) throw std::runtime_error(std::strerror(error));
  bytes_ = {static_cast<const unsigned char*>(start), static_cast<std::size_t>(about.st_size)};
}

ObjectFile::~ObjectFile() { munmap(const_cast<unsigned char*>(bytes_.data()), bytes_.size()); }

std::vector<Bytes> ObjectFile::sections(std::string_view name) const {
  std::vector<Bytes> found;
  if (as_text(bytes_).starts_with(ARMAG))
    find_in_archive(bytes_, name, found);
  else if (as_text(bytes_).starts_with("!<thin>\n"))
    throw std::runtime_error("it is a thin archive, which only names its members; inspect those");
  else if (!find_in_object(bytes_, name, found))
    throw std::runtime_error("it is not an executable, shared library, object file or static archive");
  return found;
}

} // namespace spoke::cli
