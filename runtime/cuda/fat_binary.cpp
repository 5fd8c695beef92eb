// A fat binary is a header and a run of entries, each with its own header and a payload that may be compressed.
#include "runtime/cuda/fat_binary.hpp"

#include <lz4.h>
#include <zstd.h>

#include <algorithm>
#include <memory>

namespace spoke::cuda {
namespace {

constexpr std::uint32_t magic = 0xBA55ED50;
constexpr std::uint16_t ptx_kind = 1;
constexpr std::uint64_t lz4_flag = 0x2000, zstd_flag = 0x8000;

struct Header {
  std::uint32_t magic;
  std::uint16_t version, size;
  std::uint64_t entries_size;
};

struct EntryHeader {
  std::uint16_t kind, version;
  std::uint32_t size;
  std::uint64_t payload_size;
  std::uint32_t compressed_size, options, code_version, architecture, name_offset, name_size;
  std::uint64_t flags, unused, plain_size;
};

Bytes slice(Bytes bytes, std::uint64_t offset, std::uint64_t size) {
  if (offset > bytes.size() || size > bytes.size() - offset)
    throw DamagedBinary("the fat binary is cut short or damaged: " + std::to_string(size) + " bytes at offset " +
                        std::to_string(offset) + " lie past its end");
  return bytes.subspan(offset, size);
}

template <class Record> Record read(Bytes bytes, std::uint64_t offset) {
  Record record;
  std::memcpy(&record, slice(bytes, offset, sizeof record).data(), sizeof record);
  return record;
}

[[noreturn]] void fail_to_expand() { throw DamagedBinary("the fat binary is damaged: its PTX cannot be decompressed"); }

/// Grows with what comes out, so that a false size takes no memory.
std::string expand_zstd(Bytes packed, std::size_t size) {
  const std::unique_ptr<ZSTD_DStream, std::size_t (*)(ZSTD_DStream*)> stream(ZSTD_createDStream(), ZSTD_freeDStream);
  std::string text;
  ZSTD_inBuffer input{packed.data(), packed.size(), 0};
  for (std::size_t done = 0;;) {
    text.resize(std::min(size + 1, 2 * done + 65536));
    ZSTD_outBuffer output{text.data(), text.size(), done};
    const std::size_t left = ZSTD_decompressStream(stream.get(), &output, &input);
    done = output.pos;
    if (left == 0 && done == size) break;
    if (left == 0 || ZSTD_isError(left) != 0 || done > size || done < text.size()) fail_to_expand();
  }
  text.resize(size);
  return text;
}

std::string expand_lz4(Bytes packed, std::size_t size) {
  constexpr std::size_t best_ratio = 256;
  if (packed.size() > INT32_MAX || size > best_ratio * packed.size()) fail_to_expand();
  std::string text(size, '\0');
  if (LZ4_decompress_safe(reinterpret_cast<const char*>(packed.data()), text.data(), packed.size(), size) !=
      std::ssize(text))
    fail_to_expand();
  return text;
}

std::string text_of(const EntryHeader& entry, Bytes payload) {
  const bool is_packed = (entry.flags & (lz4_flag | zstd_flag)) != 0;
  if ((is_packed ? entry.plain_size : payload.size()) > ptx::most_source_bytes)
    throw DamagedBinary("the fat binary's PTX is larger than the limit of 1 GiB");
  const auto expand = (entry.flags & zstd_flag) != 0 ? expand_zstd : expand_lz4;
  std::string text = is_packed ? expand(slice(payload, 0, entry.compressed_size), entry.plain_size)
                               : std::string(payload.begin(), payload.end());
  text.resize(std::min(text.find('\0'), text.size()));
  return text;
}

/// The newest that is no newer than Spoke's own, or else the oldest.
bool suits_better(unsigned candidate, unsigned chosen) {
  return candidate <= architecture ? chosen > architecture || candidate > chosen : chosen > candidate;
}

} // namespace

bool starts_fat_binary(Bytes bytes) { return bytes.size() >= sizeof magic && read<std::uint32_t>(bytes, 0) == magic; }

std::uint64_t fat_binary_size(Bytes bytes) {
  const auto header = read<Header>(bytes, 0);
  if (header.magic != magic || header.size < sizeof header || header.entries_size > std::uint64_t{1} << 40)
    throw DamagedBinary("this is not a fat binary, or its header is damaged");
  return header.size + header.entries_size;
}

std::vector<Bytes> split_fat_binaries(Bytes section) {
  std::vector<Bytes> all;
  for (;;) {
    section =
        section.subspan(std::ranges::find_if(section, [](unsigned char byte) { return byte != 0; }) - section.begin());
    if (section.empty()) return all;
    section = section.subspan(all.emplace_back(slice(section, 0, fat_binary_size(section))).size());
  }
}

std::optional<std::string> ptx_in(Bytes bytes) {
  bytes = slice(bytes, 0, fat_binary_size(bytes));
  std::optional<std::pair<EntryHeader, Bytes>> chosen;
  for (std::uint64_t at = read<Header>(bytes, 0).size; at < bytes.size();) {
    const auto entry = read<EntryHeader>(bytes, at);
    if (entry.size < sizeof entry)
      throw DamagedBinary("the fat binary is damaged: the entry at offset " + std::to_string(at) + " is too short");
    const Bytes payload = slice(bytes, at + entry.size, entry.payload_size);
    if (entry.kind == ptx_kind && (!chosen || suits_better(entry.architecture, chosen->first.architecture)))
      chosen = {entry, payload};
    at += entry.size + entry.payload_size;
  }
  return chosen ? std::optional(text_of(chosen->first, chosen->second)) : std::nullopt;
}

} // namespace spoke::cuda
