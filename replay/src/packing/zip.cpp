#include "packing/zip.hpp"

#include <zstd.h>

#include <memory>
#include <new>

namespace reprise {
namespace {

constexpr std::size_t least_worth_zipping = 512;

/// Contexts are large, so all the matches of a thread share one.
template <auto Create, auto Free>
auto* thread_context() {
  using Context = std::remove_pointer_t<decltype(Create())>;
  thread_local const std::unique_ptr<Context, decltype(Free)> context(Create(), Free);
  if (!context) {
    throw std::bad_alloc();
  }
  return context.get();
}

}  // namespace

chunk::Blob zip(ByteView bytes, Bytes& storage, std::span<const std::size_t> breaks) {
  if (bytes.size() < least_worth_zipping) {
    return {bytes};
  }
  ZSTD_CCtx* context = thread_context<ZSTD_createCCtx, ZSTD_freeCCtx>();
  ZSTD_CCtx_reset(context, ZSTD_reset_session_only);
  ZSTD_CCtx_setPledgedSrcSize(context, bytes.size());
  storage.resize(bytes.size());
  ZSTD_outBuffer out{storage.data(), storage.size(), 0};
  ZSTD_inBuffer in{bytes.data(), 0, 0};
  const auto fits = [&](std::size_t end, ZSTD_EndDirective directive) {
    in.size = end;
    return ZSTD_compressStream2(context, &out, &in, directive) == 0;
  };
  // A flush ends a block, and each block has its own entropy tables.
  for (const std::size_t end : breaks) {
    if (!fits(end, ZSTD_e_flush)) {
      return {bytes};
    }
  }
  if (!fits(bytes.size(), ZSTD_e_end)) {
    return {bytes};
  }
  return {{storage.data(), out.pos}, static_cast<std::uint32_t>(bytes.size())};
}

void unzip(const chunk::Blob& blob, Bytes& out) {
  if (blob.unzipped_size == 0) {
    out.assign(blob.bytes.begin(), blob.bytes.end());
    return;
  }
  if (ZSTD_getFrameContentSize(blob.bytes.data(), blob.bytes.size()) != blob.unzipped_size) {
    malformed("zipped bytes do not have the size that they claim");
  }
  out.resize(blob.unzipped_size);
  if (ZSTD_decompressDCtx(thread_context<ZSTD_createDCtx, ZSTD_freeDCtx>(), out.data(), out.size(),
                          blob.bytes.data(), blob.bytes.size()) != out.size()) {
    malformed("zipped bytes do not unzip");
  }
}

}  // namespace reprise
