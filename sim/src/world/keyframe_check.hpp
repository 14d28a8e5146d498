#pragma once

namespace reprise::detail {

class Engine;

/// Rejects loaded tables that break what the engine takes for granted. It reads no cache.
void check_keyframe(const Engine& engine);

}  // namespace reprise::detail
